#include "analysis/algebra.h"

#include <string.h>

void lcl_symmetric_add(Symmetric *sum, const double *a, double weight)
{
    for (int i = 0; i < sum->order; i++)
        for (int j = 0; j < sum->order && a[i] != 0; j++)
            sum->at[i][j] += weight * a[i] * a[j];
}

static void rotate(double *a, double *b, double cosine, double sine)
{
    const double old = *a;
    *a = cosine * old - sine * *b;
    *b = sine * old + cosine * *b;
}

/* Jacobi's method: rotations that each clear one element off the diagonal. */
Eigen lcl_symmetric_eigen(Symmetric matrix)
{
    const int order = matrix.order;
    double basis[LARGEST_ORDER][LARGEST_ORDER] = {{0}};
    for (int i = 0; i < order; i++)
        basis[i][i] = 1;
    for (int sweep = 0; sweep < 12; sweep++) {
        for (int p = 0; p < order; p++) {
            for (int q = p + 1; q < order; q++) {
                if (fabs(matrix.at[p][q]) <= 1e-18 * fabs(matrix.at[p][p] + matrix.at[q][q]))
                    continue;
                const double angle =
                    0.5 * atan(2 * matrix.at[p][q] / (matrix.at[q][q] - matrix.at[p][p]));
                const double cosine = cos(angle), sine = sin(angle);
                for (int k = 0; k < order; k++)
                    rotate(&matrix.at[k][p], &matrix.at[k][q], cosine, sine);
                for (int k = 0; k < order; k++) {
                    rotate(&matrix.at[p][k], &matrix.at[q][k], cosine, sine);
                    rotate(&basis[p][k], &basis[q][k], cosine, sine);
                }
            }
        }
    }
    Eigen eigen = {{0}, {{0}}};
    for (int i = 0; i < order; i++) {
        int rank = 0;
        for (int j = 0; j < order; j++)
            rank +=
                matrix.at[j][j] < matrix.at[i][i] || (matrix.at[j][j] == matrix.at[i][i] && j < i);
        eigen.values[rank] = matrix.at[i][i];
        memcpy(eigen.vectors[rank], basis[i], sizeof basis[i]);
    }
    return eigen;
}

/* M (M^T M)^(-1/2) */
Matrix lcl_nearest_orthogonal(const Matrix *matrix)
{
    Symmetric product = {.order = 3};
    for (int i = 0; i < 3; i++)
        lcl_symmetric_add(&product,
                          (double[]){matrix->rows[i].x, matrix->rows[i].y, matrix->rows[i].z}, 1);
    const Eigen eigen = lcl_symmetric_eigen(product);
    Matrix nearest = {0};
    for (int k = 0; k < 3; k++) {
        const Vector axis = vector_from(eigen.vectors[k]);
        for (int i = 0; i < 3; i++)
            nearest.rows[i] =
                moved(nearest.rows[i], axis, dot(matrix->rows[i], axis) / sqrt(eigen.values[k]));
    }
    return nearest;
}

/* It uses selection, since sorting would be a third of a frame's analysis. */
double lcl_quantile(double *values, size_t count, double share)
{
    const ptrdiff_t wanted = (ptrdiff_t)(share * (double)(count - 1) + 0.5);
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        const double pivot = values[wanted];
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (values[high] > pivot)
                high--;
            if (low <= high) {
                const double swapped = values[low];
                values[low++] = values[high];
                values[high--] = swapped;
            }
        }
        first = high < wanted ? low : first;
        last = low > wanted ? high : last;
    }
    return values[wanted];
}
