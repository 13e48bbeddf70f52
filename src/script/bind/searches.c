#include "script/bind/searches.h"

#include "core/world.h"

static bool same_query(const Query *a, const Query *b) {
    const Filter *f = &a->filter, *g = &b->filter;
    return a->asker == b->asker && a->radius == b->radius && vec_equal(a->pos, b->pos) && f->kind == g->kind &&
           f->team == g->team && f->not_team == g->not_team && f->group == g->group && f->fov == g->fov &&
           f->limit == g->limit;
}

bool searches_find(Searches *searches, World *world, const Query *query) {
    for (unsigned age = 1; world->stepping && age <= SEARCHES_KEPT; age++) {
        const Search *kept = &searches->kept[(searches->next - age) % SEARCHES_KEPT];
        searches->latest = &kept->found;
        if (kept->known && same_query(&kept->query, query)) return true;
    }
    Search *oldest = &searches->kept[searches->next++ % SEARCHES_KEPT];
    searches->latest = &oldest->found;
    oldest->query = *query;
    return oldest->known = world_prepare_search(world) && search(world, query, &oldest->found);
}

void searches_forget(Searches *searches) {
    for (int i = 0; i < SEARCHES_KEPT; i++) searches->kept[i].known = false;
}

void searches_free(Searches *searches, const Allocator *allocator) {
    for (int i = 0; i < SEARCHES_KEPT; i++) found_free(&searches->kept[i].found, allocator);
}
