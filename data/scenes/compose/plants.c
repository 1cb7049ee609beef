/* Leaves and blades: geometry at or below the size of a pixel. */
#include "compose/compose.h"

void add_foliage(Random *r, Place place, Vec3 half_size, float leaf_size, int leaves, int material)
{
    enum { LEAVES_A_TWIG = 16 };
    const float slenderness = uniform(r, 0.2f, 0.6f);
    Vec3 twig = vec(0, 0, 0);
    for (int i = 0; i < leaves; i++) {
        if (i % LEAVES_A_TWIG == 0)
            twig = times(random_direction(r), uniform(r, 0.2f, 0.8f));
        const Vec3 centre = product(add(twig, random_in_box(r, grey(0.27f))), half_size);
        const Vec3 along = times(random_direction(r), leaf_size * uniform(r, 0.6f, 1.2f));
        const Vec3 across = times(unit(cross(along, add(vec(0, 0, 0.7f), random_direction(r)))),
                                  slenderness * leaf_size);
        /* Half sides along the diagonals give a rhombus. */
        add_quad(place, centre, times(add(along, across), 0.5f), times(sub(along, across), 0.5f),
                 material);
    }
}

void add_tree(const Composer *c, Place place)
{
    Random *r = c->random;
    const int bark = wood_material(c);
    const float trunk = uniform(r, 0.3f, 2.2f), crown = uniform(r, 0.7f, 1.6f);
    const Vec3 fork = vec(within(r, 0.2f), within(r, 0.2f), trunk);
    add_rod(place, vec(0, 0, 0), fork, uniform(r, 0.04f, 0.14f), bark);
    for (int i = 0; i < 7; i++) {
        const Vec3 reach = times(heading(within(r, PI), uniform(r, 0.4f, 1.5f)), 1.3f * crown);
        const Vec3 bend = add(times(reach, 0.5f), random_in_box(r, grey(0.15f)));
        add_tube(place, (Vec3[]){fork, add(fork, bend), add(fork, reach)}, 3, 0.02f, bark);
    }
    add_foliage(r, moved(place, fork.x, fork.y, trunk + 0.7f * crown), grey(crown),
                log_uniform(r, 0.05f, 0.18f), integer(r, 400, 1500), leaf_material(c));
}

void add_grass(const Composer *c, Place place, float reach, float height, int blades)
{
    Random *r = c->random;
    const int material = leaf_material(c);
    const float width = height * uniform(r, 0.02f, 0.07f);
    for (int i = 0; i < blades; i++) {
        const Vec3 root = random_in_box(r, vec(reach, reach, 0));
        const Vec3 side = times(heading(within(r, PI), 0), width);
        const Vec3 tip = add(root, times(add(vec(0, 0, 1), random_in_box(r, grey(0.45f))), height));
        const Vec3 corners[] = {place_point(place, sub(root, side)),
                                place_point(place, add(root, side)), place_point(place, tip)};
        const Vec3 normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
        const Vertex vertex = {normal, root.x, root.y};
        scene_add_triangle(place.scene, corners, (Vertex[]){vertex, vertex, vertex}, material);
    }
}
