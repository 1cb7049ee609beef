/* A weight of your own: lobecl denoise render.exr -o clean.exr --weight-file weight.cl
 * This one keeps to the pixel's surface, and to colours that its noise can explain. */
PARAMETER(sigma_normal, 0.3)
PARAMETER(sigma_depth, 0.05)
PARAMETER(tolerance, 6)

float weight(Pixel centre, Pixel neighbour, Parameters p)
{
    const float turn = distance(centre.normal, neighbour.normal) / p.sigma_normal;
    const float gap = neighbour.off_plane / p.sigma_depth;
    const float contrast = distance(centre.mean, neighbour.mean) / p.tolerance;
    const float noise = centre.variance + neighbour.variance + 1e-6f;
    return exp(-0.5f * (turn * turn + gap * gap + contrast * contrast / noise));
}
