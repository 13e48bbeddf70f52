// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision avoidance").
//
// Each neighbour rules out a half-space of velocities: this agent's share of what keeps the two apart until the
// horizon. In a jam those cannot all be met, so they are soft. Under them lie hard ones, which standing still always
// meets: in one step, nobody uses more than its half of a gap.
#include "terrain/avoidance.h"

#include <string.h>

#include "terrain/halfspaces.h"
#include "terrain/terrain.h"

enum { MOST_FACES = 12 };
_Static_assert(2 * (MOST_AVOIDED + MOST_FACES) <= MOST_HALFSPACES, "each may give a hard half-space and a soft one");

// As shares of two agents' summed radii.
#define TOUCHING 0.001 // an overlap that is only rounding, and that a crowd at rest may keep
#define GIVE 0.03      // how far one may press into another, which is how a packed crowd learns to make way

#define PARTING 0.125 // the share of the horizon in which an overlap is undone
#define GOLDEN_ANGLE 2.399963229728653

#define USUAL_VEER 0.4

typedef struct Body {
    uint32_t id;
    Point vel;
    double radius, precedence;
    bool avoids;
} Body;

// This agent and one neighbour.
typedef struct Encounter {
    Point way, closing; // the direction to the other, and the velocity relative to it
    double distance, radii;
    double share, slack; // this agent's parts of a correction, and of the room to spare
    Halfspace safe;      // of relative velocities
} Encounter;

typedef struct Planner {
    Body self;
    Point wanted;
    double dt, horizon, solid_horizon;
    Halfspaces *halves;
    int soft_count;
    Halfspace *soft;
} Planner;

// ---- Reading the agents ----

static const Column *find_field(const World *world, const char *name, Type type) {
    const Sheet *sheet = &world->agents.sheet;
    for (size_t i = BUILT_IN_FIELDS; i < sheet->columns.count; i++) {
        const Column *column = &sheet->columns.items[i];
        if (column->type == type && strcmp(symbol_text(&world->symbols, column->name), name) == 0) return column;
    }
    return NULL;
}

Manners avoidance_manners(const World *world) {
    return (Manners){find_field(world, "avoids_until", TYPE_INTEGER), find_field(world, "precedence", TYPE_NUMBER)};
}

static double number_of(const World *world, Field field, uint32_t row) {
    return agents_read(&world->agents, field, row)->number;
}

static inline Body read_body(const World *world, Manners manners, uint32_t row) {
    Body body = {world->agents.id[row], point_of(motion_vel(&world->agents.now, row)),
                 number_of(world, FIELD_RADIUS, row), 0.5, false};
    const Value *until = manners.avoids_until ? column_read(manners.avoids_until, row) : NULL;
    const Value *precedence = manners.precedence ? column_read(manners.precedence, row) : NULL;
    body.avoids = until && until->type == VALUE_INTEGER && until->integer >= (int64_t)world->steps;
    if (precedence && precedence->type == VALUE_NUMBER) body.precedence = clamped(precedence->number, 0, 1);
    return body;
}

// The time to stop, but at least that to travel a few of its own widths.
static double usual_horizon(double radius, double speed, double max_accel) {
    double crossing = radius / speed;
    return clamped(speed / max_accel, 8 * crossing, 100 * crossing);
}

// ---- Half-spaces ----

// Opposite ways give opposite results, so two agents that each go to their right pass.
static Point right_of(Point way) {
    return point_direction(way.x == 0 && way.y == 0 ? point(way.z, 0, 0) : point(-way.y, way.x, 0));
}

static inline void add_hard(Planner *p, Point normal, double least) {
    if (least > -p->halves->speed) p->halves->items[p->halves->hard++] = (Halfspace){normal, lesser(least, 0)};
}

// A part at a time: GCC would build a whole one on the stack, and the CPU stall on reading it back.
static inline void add_soft(Planner *p, Point normal, double least) {
    Halfspace *half = &p->soft[p->soft_count++];
    half->normal.x = normal.x, half->normal.y = normal.y, half->normal.z = normal.z;
    half->least = least;
}

// How much of the avoiding falls to `self`. Two avoiders' shares add up to 1.
static inline double share_of(const Body *self, const Body *other) {
    if (!other->avoids) return 1;
    if (self->precedence == other->precedence) return 0.5;
    double own = other->precedence * (1 - self->precedence), theirs = self->precedence * (1 - other->precedence);
    return own / (own + theirs);
}

// The relative velocities that collide before the horizon are a cone with a round tip. This is the half-space that
// touches the cone where it is nearest to `closing`. Its normal leans back by the sine of the cone's half angle, or
// on the tip by more.
static inline Halfspace outside_cone(const Encounter *e, double horizon) {
    double rate = 1 / horizon, along = point_dot(e->closing, e->way), behind = e->distance * rate - along;
    Point side = point_along(e->closing, e->way, -along);
    double side2 = point_dot(side, side), from_tip2 = side2 + behind * behind;
    double lean = lesser(greater(behind / sqrt(from_tip2), e->radii / e->distance), 1);
    if (side2 <= 1e-12 * (from_tip2 + along * along)) side = right_of(e->way), side2 = 1;
    return (Halfspace){point_along(point_scale(e->way, -lean), side, sqrt((1 - lean * lean) / side2)),
                       (e->radii - e->distance * lean) * rate};
}

// They aim a little past touching, or they would never quite get there.
static Halfspace out_of_overlap(const Planner *p, const Encounter *e) {
    double time = greater(p->horizon * PARTING, p->dt), overlap = e->radii - e->distance, spare = e->radii * TOUCHING;
    return (Halfspace){point_scale(e->way, -1), overlap > spare ? (overlap + spare) / time : 0};
}

// Agents on one spot act as if they stood round a tiny circle, placed by their ids, so that each has a way out.
static Point way_on_one_spot(const Body *self, const Body *other) {
    return point_direction(
        point_sub(point_of(vec_polar(other->id * GOLDEN_ANGLE, 1)), point_of(vec_polar(self->id * GOLDEN_ANGLE, 1))));
}

// The less of a correction falls to an agent, the more of the slack it may take. False when none falls to it.
static bool meet(Planner *p, const Body *other, Point offset, Encounter *e) {
    e->distance = point_length(offset);
    e->radii = p->self.radius + other->radius;
    e->way = e->distance > 0 ? point_scale(offset, 1 / e->distance) : way_on_one_spot(&p->self, other);
    e->closing = point_sub(p->self.vel, other->vel);
    double room = (e->distance - e->radii * (1 - GIVE)) / p->dt;
    add_hard(p, point_scale(e->way, -1), other->avoids ? -room / 2 : -room - lesser(point_dot(other->vel, e->way), 0));
    e->share = share_of(&p->self, other);
    if (e->share == 0) return false;
    e->slack = other->avoids ? 0.25 / e->share : 1;
    return true;
}

static void add_own_share(Planner *p, const Encounter *e) {
    double need = e->safe.least - point_dot(e->safe.normal, e->closing);
    double correction = (need + fabs(need)) / 2; // its positive part, with no branch to guess
    double change = correction * e->share + (need - correction) * e->slack;
    add_soft(p, e->safe.normal, point_dot(e->safe.normal, p->self.vel) + change);
}

// In three short loops, the CPU works on several neighbours' square roots at once.
static void add_neighbours(Planner *p, const World *world, Manners manners, const Neighbour *near, size_t count) {
    Encounter encounters[MOST_AVOIDED], *end = encounters;
    for (size_t i = 0; i < count; i++) {
        Body other = read_body(world, manners, near[i].row);
        if (meet(p, &other, point_of(near[i].offset), end)) end++;
    }
    for (Encounter *e = encounters; e < end; e++)
        e->safe = e->distance > e->radii ? outside_cone(e, p->horizon) : out_of_overlap(p, e);
    for (const Encounter *e = encounters; e < end; e++) add_own_share(p, e);
}

// A solid that comes nearer may leave no way out, so only what it would ask at rest is hard.
static void add_faces(Planner *p, const World *world, Vec pos, bool flying, uint64_t *work) {
    Face faces[MOST_FACES];
    double range = p->self.radius + 2 * p->halves->speed * p->solid_horizon;
    size_t count = (flying ? terrain_faces_aloft : terrain_faces)(
        world->terrain, pos, (float)lesser(range, SPACE_LIMIT), faces, MOST_FACES, work);
    for (size_t i = 0; i < count; i++) {
        Point normal = point_direction(point_of(faces[i].normal));
        double gap = greater(faces[i].distance - p->self.radius, 0);
        double least = point_dot(normal, point_of(faces[i].vel)) - gap / p->solid_horizon;
        add_hard(p, normal, least);
        if (least > 0) add_soft(p, normal, least);
    }
}

// ---- Choosing ----

// Nothing is gained by going much faster than anything asks, and the solver needs a finite speed.
static void join_halfspaces(Planner *p) {
    Halfspaces *halves = p->halves;
    double asked = point_length(p->wanted);
    for (int i = 0; i < p->soft_count; i++) {
        halves->items[halves->hard + i] = p->soft[i];
        asked = greater(asked, p->soft[i].least);
    }
    halves->count = halves->hard + p->soft_count;
    halves->speed = lesser(halves->speed, 4 * asked);
}

// The nearest velocity alone would only brake for what is dead ahead, and wait there for ever. So an agent that is
// held up tries again to its right: a little when slowed, and squarely when stopped, which gets it out of any wedge.
// Each veers by its own amount, so that no ring of them stays a ring.
static Point choose_velocity(const Planner *p, double veer) {
    Point best = halfspaces_solve(p->halves, p->wanted);
    double wanted2 = point_dot(p->wanted, p->wanted), lost = wanted2 - point_dot(best, p->wanted);
    if (veer == 0 || wanted2 == 0 || lost <= 1e-6 * wanted2) return best;
    double stall = lesser(lost / wanted2, 1), temper = 0.5 + (uint32_t)(p->self.id * 2654435769u) * 0x1p-32;
    Point ahead = point_scale(p->wanted, 1 - stall * stall);
    return halfspaces_solve(p->halves, point_along(ahead, right_of(p->wanted), veer * temper * stall * sqrt(wanted2)));
}

static double given_or(double value, double otherwise) { return isnan(value) ? otherwise : value; }

// With no top speed, the scale comes from how it is moving, or failing that from its size.
static double usual_speed(const World *world, const Avoidance *request, double max_speed) {
    if (max_speed < SPACE_LIMIT) return max_speed;
    Point wanted = point_of(request->wanted), vel = point_of(motion_vel(&world->agents.now, request->row));
    if (!space_is_3d(&world->space)) wanted.z = 0;
    return greater(greater(point_length(wanted), point_length(vel)),
                   greater(number_of(world, FIELD_RADIUS, request->row), 1e-15));
}

bool avoidance_settle(const World *world, Avoidance *request, Query *query) {
    uint32_t row = request->row;
    double max_speed = number_of(world, FIELD_MAX_SPEED, row), radius = number_of(world, FIELD_RADIUS, row);
    if (max_speed == 0) return false;
    double speed = usual_speed(world, request, max_speed);
    double horizon = usual_horizon(radius, speed, number_of(world, FIELD_MAX_ACCEL, row));
    request->horizon = clamped(given_or(request->horizon, horizon), 2 * world->dt, SPACE_LIMIT);
    request->solid_horizon = clamped(given_or(request->solid_horizon, request->horizon / 4), world->dt, SPACE_LIMIT);
    request->range = lesser(given_or(request->range, 4 * radius + 2 * speed * request->horizon), 4 * SPACE_LIMIT);
    request->veer = lesser(given_or(request->veer, USUAL_VEER), SPACE_LIMIT);
    if (request->filter.limit == NO_LIMIT) request->filter.limit = USUAL_AVOIDED;
    *query = (Query){motion_pos(&world->agents.now, row), (float)request->range, row, request->filter};
    return true;
}

Vec avoidance_solve(const World *world, Manners manners, const Avoidance *request, const Neighbour *near, size_t count,
                    uint64_t *work) {
    uint32_t row = request->row;
    Halfspace soft[MOST_AVOIDED + MOST_FACES];
    Halfspaces halves;
    halves.axes = space_is_3d(&world->space) ? 3 : 2;
    halves.speed = lesser(number_of(world, FIELD_MAX_SPEED, row), SPACE_LIMIT);
    halves.hard = 0;
    Planner p = {read_body(world, manners, row),
                 point_of(request->wanted),
                 world->dt,
                 request->horizon,
                 request->solid_horizon,
                 &halves,
                 .soft = soft};
    if (halves.axes == 2) p.wanted.z = 0;
    *work += count * count;
    add_faces(&p, world, motion_pos(&world->agents.now, row), agents_read(&world->agents, FIELD_FLYING, row)->handle,
              work);
    add_neighbours(&p, world, manners, near, count);
    join_halfspaces(&p);
    return point_round(choose_velocity(&p, request->veer));
}

bool avoid(const World *world, Manners manners, const Avoidance *request, Found *found, Vec *velocity, uint64_t *work) {
    Avoidance settled = *request;
    Query query;
    *velocity = (Vec){0, 0, 0};
    if (!avoidance_settle(world, &settled, &query)) return true;
    if (!search(world, &query, found)) return false;
    *work += found->ranks.count + (world->stepping ? 0 : world->strays.count);
    *velocity = avoidance_solve(world, manners, &settled, found->near.items, found->near.count, work);
    return true;
}
