#include "ref/weights.h"

Estimate rounded_weight(double weight)
{
    return (Estimate){weight, weight > 0 ? 10 * ROUNDING * weight * (1 + fabs(log(weight))) : 0};
}

static double bell(double distance, double sigma)
{
    return exp(-squared(distance / sigma) / 2);
}

Estimate gaussian(double distance, double sigma)
{
    return rounded_weight(bell(distance, sigma));
}

Estimate plane_weight(const Call *call, int guides, Pixel centre, const Neighbour *tap,
                      double sigma)
{
    const double own = plane_at(call, guides, GUIDE_NEARNESS, centre);
    const double other = plane_at(call, guides, GUIDE_NEARNESS, tap->pixel);
    if (own <= 0 || other <= 0)
        return exactly(own <= 0 && other <= 0);
    const double across = plane_at(call, guides, GUIDE_SLOPE_X, centre) * (tap->pixel.x - centre.x);
    const double down = plane_at(call, guides, GUIDE_SLOPE_Y, centre) * (tap->pixel.y - centre.y);
    const double distance = fabs(other - (own + across + down)) / own;
    const double rounding = ROUNDING / 4 * (own + fabs(across) + fabs(down)) / own;
    Estimate weight = gaussian(distance, sigma);
    weight.doubt += bell(fmax(distance - rounding, 0), sigma) - bell(distance + rounding, sigma);
    return weight;
}

double log_gaussian_overlap(double distance, double variance_a, double variance_b, int dimensions)
{
    const double sum = variance_a + variance_b;
    return dimensions * log(sqrt(2 * sqrt(variance_a * variance_b) / sum)) -
           squared(distance) / (2 * sum);
}

double log_spherical_overlap(double distance, double sharpness_a, double sharpness_b)
{
    const double sum = sharpness_a + sharpness_b, both = sharpness_a * sharpness_b;
    return log(2 * sqrt(both) / sum) - both / sum * squared(distance) / 2;
}

/* Symmetric, 2x2. */
typedef struct Form {
    double xx, xy, yy;
} Form;

static double determinant(Form form)
{
    return form.xx * form.yy - squared(form.xy);
}

static Form inverse(Form form)
{
    const double scale = 1 / determinant(form);
    return (Form){form.yy * scale, -form.xy * scale, form.xx * scale};
}

static Form sum_of(Form a, Form b)
{
    return (Form){a.xx + b.xx, a.xy + b.xy, a.yy + b.yy};
}

/* The A of exp(-d^T A d), in the plane of x and y. */
static Form sharpness_in(const AnisotropicLobe *lobe, Vector x, Vector y)
{
    const double sx = dot(lobe->stretch, x), sy = dot(lobe->stretch, y);
    return inverse(
        (Form){2 * (lobe->variance + sx * sx), 2 * sx * sy, 2 * (lobe->variance + sy * sy)});
}

double log_anisotropic_overlap(const AnisotropicLobe *centre, const AnisotropicLobe *other)
{
    const Vector z = centre->axis;
    const Vector x = unit(cross(z, fabs(z.x) < 0.5 ? (Vector){1, 0, 0} : (Vector){0, 1, 0}));
    const Vector y = unit(cross(z, x));
    const Form a = sharpness_in(centre, x, y), b = sharpness_in(other, x, y);
    const Form joint = inverse(sum_of(inverse(a), inverse(b))); /* A (A + B)^-1 B */
    const double dx = dot(other->axis, x), dy = dot(other->axis, y), dz = 1 - dot(other->axis, z);
    /* The offset out of the plane counts with the mean sharpness. */
    const double exponent = joint.xx * dx * dx + 2 * joint.xy * dx * dy + joint.yy * dy * dy +
                            (joint.xx + joint.yy) / 2 * dz * dz;
    return log(2 * pow(determinant(a) * determinant(b), 0.25) / sqrt(determinant(sum_of(a, b)))) -
           exponent;
}

double adapted(const Adaptive *setting, Vector noise, LobeTraits lobe)
{
    const Vector powers = {setting->color_power, setting->normal_power, setting->albedo_power};
    const double exponent = setting->base + dot(powers, noise) +
                            setting->lobe_power * lobe.breadth +
                            (lobe.refracts ? setting->refraction : 0);
    return exp2(clamped(exponent, -24, setting->ceiling));
}

double compression_slope(double color, double albedo)
{
    return 4 / (albedo + 4 * fmax(color, 0));
}

static double compress(double color, double albedo)
{
    return log1p(4 * fmax(color, 0) / albedo);
}

Estimate compressed(Estimate color, Estimate albedo)
{
    const double spread = compress(color.value + color.doubt, albedo.value) -
                          compress(color.value - color.doubt, albedo.value);
    return (Estimate){compress(color.value, albedo.value),
                      2 * ROUNDING + spread + albedo.doubt / albedo.value};
}
