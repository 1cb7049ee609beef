/* A diffuse lobe and a GGX lobe that reflects and, in glass, refracts (Walter et al., "Microfacet
 * Models for Refraction through Rough Surfaces"). Directions are local, with z the normal, and
 * point away from the surface. */

typedef struct Bsdf {
    float3 view;
    float3 color;
    float3 diffuse_albedo, specular_albedo, transmission_albedo;
    float specular_chance;
    float alpha, eta;
    int kind;
} Bsdf;

/* The lobes' values, cosine included, and the density with which bsdf_sample finds them. */
typedef struct Scatter {
    float3 diffuse, specular;
    float pdf;
} Scatter;

float fresnel_dielectric(float cosine, float eta)
{
    const float g_squared = eta * eta - 1.0f + cosine * cosine;
    if (g_squared <= 0.0f)
        return 1.0f;
    const float g = sqrt(g_squared);
    return 0.5f * square((g - cosine) / (g + cosine)) *
           (1.0f + square((cosine * (g + cosine) - 1.0f) / (cosine * (g - cosine) + 1.0f)));
}

float3 reflectance(const Bsdf *bsdf, float cosine)
{
    if (bsdf->kind != MATERIAL_METAL)
        return (float3)(fresnel_dielectric(cosine, bsdf->eta));
    const float away = saturate(1.0f - cosine);
    return mix(bsdf->color, (float3)(1.0f), square(square(away)) * away);
}

Bsdf bsdf_at(const Surface *surface, float3 view, float least_alpha)
{
    Bsdf bsdf;
    bsdf.view = (float3)(view.xy, fmax(view.z, 1e-3f));
    bsdf.kind = surface->kind;
    bsdf.color = surface->color;
    bsdf.eta = surface->eta;
    /* The floor spares mirrors a case of their own. */
    bsdf.alpha = fmax(fmax(square(surface->roughness), least_alpha), 5e-4f);
    const float3 fresnel =
        bsdf.kind == MATERIAL_LAMBERT ? (float3)(0.0f) : reflectance(&bsdf, bsdf.view.z);
    const float3 below =
        bsdf.kind == MATERIAL_METAL ? (float3)(0.0f) : (1.0f - fresnel) * bsdf.color;
    bsdf.diffuse_albedo = bsdf.kind == MATERIAL_GLASS ? (float3)(0.0f) : below;
    bsdf.transmission_albedo = below - bsdf.diffuse_albedo;
    bsdf.specular_albedo = fresnel + bsdf.transmission_albedo;
    const float diffuse = mean3(bsdf.diffuse_albedo), specular = mean3(bsdf.specular_albedo);
    /* Exactly 1 without a diffuse lobe, even where division is approximate. */
    bsdf.specular_chance = 1.0f - diffuse / fmax(diffuse + specular, 1e-12f);
    return bsdf;
}

float ggx_density(float3 facet, float alpha)
{
    const float stretched = dot(facet.xy, facet.xy) / alpha + alpha * square(facet.z);
    return M_1_PI_F / square(stretched);
}

float ggx_unmasked(float3 v, float alpha)
{
    const float z = fabs(v.z);
    return 2.0f * z / (z + sqrt(z * z + alpha * alpha * dot(v.xy, v.xy)));
}

Scatter bsdf_evaluate(const Bsdf *bsdf, float3 light)
{
    const float lambert = fmax(light.z, 0.0f) * M_1_PI_F;
    Scatter scatter;
    scatter.diffuse = bsdf->diffuse_albedo * lambert;
    scatter.specular = (float3)(0.0f);
    scatter.pdf = (1.0f - bsdf->specular_chance) * lambert;
    const bool glass = bsdf->kind == MATERIAL_GLASS, refracted = light.z < 0.0f;
    if (bsdf->kind == MATERIAL_LAMBERT || (refracted && !glass))
        return scatter;

    float3 facet = unit(bsdf->view + (refracted ? bsdf->eta : 1.0f) * light);
    facet = facet.z < 0.0f ? -facet : facet;
    const float view_cosine = dot(bsdf->view, facet), light_cosine = dot(light, facet);
    if (view_cosine <= 0.0f || light_cosine * light.z <= 0.0f)
        return scatter;
    const float jacobian =
        refracted ? -light_cosine / fmax(square(view_cosine / bsdf->eta + light_cosine), 1e-8f)
                  : 0.25f / view_cosine;
    const float density = ggx_density(facet, bsdf->alpha) * ggx_unmasked(bsdf->view, bsdf->alpha) *
                          view_cosine / bsdf->view.z * jacobian;
    const float3 fresnel = reflectance(bsdf, view_cosine);
    const float3 tint = refracted ? (1.0f - fresnel) * bsdf->color : fresnel;
    const float branch = refracted ? 1.0f - fresnel.x : fresnel.x;
    scatter.specular = tint * density * ggx_unmasked(light, bsdf->alpha);
    scatter.pdf += (glass ? branch : bsdf->specular_chance) * density;
    return scatter;
}

/* Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps". */
float3 sample_visible_facet(float3 view, float alpha, float2 u)
{
    const float3 stretched = unit((float3)(alpha * view.xy, view.z));
    const float z = (1.0f - u.x) * (1.0f + stretched.z) - stretched.z;
    const float3 facet = stretched + (float3)(sqrt(saturate(1.0f - z * z)) * on_circle(u.y), z);
    return unit((float3)(alpha * facet.xy, facet.z));
}

/* False if the direction falls on the wrong side. `branch` chooses between reflection and
 * refraction; the lobe is chosen by u.x, which keeps its samples stratified. */
bool bsdf_sample(const Bsdf *bsdf, float2 u, float branch, float3 *light, bool *diffuse)
{
    const float chance = bsdf->specular_chance;
    *diffuse = u.x >= chance;
    if (*diffuse) {
        u.x = saturate((u.x - chance) / (1.0f - chance));
        *light = (float3)(sample_disc(u), sqrt(1.0f - u.x));
        return true;
    }
    const float3 facet = sample_visible_facet(bsdf->view, bsdf->alpha, (float2)(u.x / chance, u.y));
    const float cosine = dot(bsdf->view, facet);
    if (bsdf->kind != MATERIAL_GLASS || branch < fresnel_dielectric(cosine, bsdf->eta)) {
        *light = 2.0f * cosine * facet - bsdf->view;
        return (*light).z > 0.0f;
    }
    const float beyond = sqrt(saturate(1.0f - (1.0f - cosine * cosine) / square(bsdf->eta)));
    *light = (cosine / bsdf->eta - beyond) * facet - bsdf->view / bsdf->eta;
    return (*light).z < 0.0f;
}
