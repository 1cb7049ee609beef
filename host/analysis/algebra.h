/* The little linear algebra that finding a view needs. */
#ifndef LOBECL_ANALYSIS_ALGEBRA_H
#define LOBECL_ANALYSIS_ALGEBRA_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Vector {
    double x, y, z;
} Vector;

typedef struct Matrix {
    Vector rows[3];
} Matrix;

static inline Vector scaled(Vector a, double factor)
{
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static inline Vector moved(Vector a, Vector b, double factor)
{
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(Vector a)
{
    return sqrt(dot(a, a));
}

/* A zero vector stays zero. */
static inline Vector unit(Vector a)
{
    const double length = length_of(a);
    return length > 0 ? scaled(a, 1 / length) : a;
}

static inline Vector transformed(const Matrix *matrix, Vector a)
{
    return (Vector){dot(matrix->rows[0], a), dot(matrix->rows[1], a), dot(matrix->rows[2], a)};
}

enum { LARGEST_ORDER = 12 };

/* A sum of weighted outer products, a * a^T. */
typedef struct Symmetric {
    int order;
    double at[LARGEST_ORDER][LARGEST_ORDER];
} Symmetric;

/* Smallest first; vectors[i] belongs to values[i]. */
typedef struct Eigen {
    double values[LARGEST_ORDER], vectors[LARGEST_ORDER][LARGEST_ORDER];
} Eigen;

void lcl_symmetric_add(Symmetric *sum, const double *a, double weight);
Eigen lcl_symmetric_eigen(Symmetric matrix);

static inline Vector vector_from(const double *values)
{
    return (Vector){values[0], values[1], values[2]};
}

/* The rotation or reflection nearest to an invertible matrix. */
Matrix lcl_nearest_orthogonal(const Matrix *matrix);

/* The value that `share` of them lie below. Reorders `values`; `count` is at least 1. */
double lcl_quantile(double *values, size_t count, double share);

#endif
