// An RTS bot that marches a squad through a pass and round a turret. The game owns the units and moves them; drove only
// says how each wants to move. With --blind the bot keeps its sightings to itself, and the squad walks into the fire.
// docs/embedding.md says how to build it.
#include <drove.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// ---- The game, which knows nothing of steering ----

constexpr int COLUMNS = 40, ROWS = 12, TILE = 32;
constexpr float DT = 1.0f / 24, SIGHT = 220;
constexpr char MAP[] = "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "..........##............................"
                       "........................................"
                       "........................................"
                       "........................................"
                       "..........##............................";

struct Unit {
    float x, y, vx, vy, damage;
};

struct Turret {
    uint32_t id;
    float x, y, range, dps;
};

static bool is_solid(float x, float y) {
    return x < 0 || y < 0 || x >= COLUMNS * TILE || y >= ROWS * TILE ||
           MAP[int(y / TILE) * COLUMNS + int(x / TILE)] == '#';
}

static float distance(const Unit &unit, float x, float y) { return std::hypot(unit.x - x, unit.y - y); }

static void move(Unit &unit, float vx, float vy, const Turret &turret) {
    unit.vx = is_solid(unit.x + vx * DT, unit.y) ? 0 : vx;
    unit.x += unit.vx * DT;
    unit.vy = is_solid(unit.x, unit.y + vy * DT) ? 0 : vy;
    unit.y += unit.vy * DT;
    if (distance(unit, turret.x, turret.y) <= turret.range) unit.damage += turret.dps * DT;
}

// ---- The bot ----

class Bot {
  public:
    Bot() {
        DroveOptions options = drove_default_options();
        options.threads = 1;
        options.on_message = [](void *, DroveMessageKind, const char *text) { std::fprintf(stderr, "%s\n", text); };
        drove = drove_create(&options);
        if (!drove) std::exit(1);

        std::vector<uint8_t> solid(COLUMNS * ROWS);
        for (size_t i = 0; i < solid.size(); i++) solid[i] = MAP[i] == '#';
        DroveWorld world{};
        world.size = sizeof world;
        world.dt = DT;
        world.solid = solid.data();
        world.columns = COLUMNS;
        world.rows = ROWS;
        world.tile = TILE;
        check(drove_make_world(drove, &world));
    }
    ~Bot() { drove_destroy(drove); }
    Bot(const Bot &) = delete;
    Bot &operator=(const Bot &) = delete;

    // Each unit gets an agent that stands for it.
    void enlist(const Unit &unit) {
        DroveSpawn spawn{};
        spawn.size = sizeof spawn;
        spawn.host_owned = true;
        spawn.pos = {unit.x, unit.y, 0};
        spawn.radius = 8;
        spawn.max_speed = 96;
        spawn.max_accel = 480;
        spawn.sight = SIGHT;
        spawn.team = TEAM;
        uint32_t id = 0;
        check(drove_spawn(drove, &spawn, 1, &id));
        for (const char *behaviour : {"go_to", "avoid_agents", "avoid_threats"})
            check(drove_add_behaviour(drove, &id, 1, behaviour, nullptr));
        ids.push_back(id);
    }

    void order(DroveVec goal) {
        check(drove_set_param(drove, ids.data(), ids.size(), "go_to", "target", drove_value_vec(goal)));
    }

    // For each frame that the turret is in view. After that, drove remembers it.
    void report(const Turret &turret) {
        DroveEnemy enemy{};
        enemy.size = sizeof enemy;
        enemy.id = turret.id;
        enemy.team = ENEMY_TEAM;
        enemy.pos = {turret.x, turret.y, 0};
        enemy.ground_range = turret.range;
        enemy.dps = turret.dps;
        check(drove_report_enemies(drove, TEAM, &enemy, 1));
    }

    // Takes the units in the order enlisted, and gives the velocity that each wants.
    std::vector<DroveVec> steer(const std::vector<Unit> &units) {
        std::vector<DroveVec> pos(units.size()), vel(units.size());
        for (size_t i = 0; i < units.size(); i++) {
            pos[i] = {units[i].x, units[i].y, 0};
            vel[i] = {units[i].vx, units[i].vy, 0};
        }
        DroveMotion motion{sizeof motion, ids.size(), ids.data(), pos.data(), vel.data(), nullptr};
        check(drove_write_motion(drove, &motion));
        check(drove_step(drove));
        check(drove_read_motion(drove, &motion));
        return vel;
    }

    size_t count_arrived() {
        size_t count = 0;
        for (uint32_t id : ids) {
            DroveValue arrived{};
            check(drove_get_param(drove, id, "go_to", "arrived", &arrived));
            count += arrived.boolean;
        }
        return count;
    }

  private:
    static constexpr int32_t TEAM = 1, ENEMY_TEAM = 2;
    Drove *drove;
    std::vector<uint32_t> ids;

    void check(DroveStatus status) {
        if (status == DROVE_OK) return;
        std::fprintf(stderr, "%s\n", drove_error(drove));
        std::exit(1);
    }
};

int main(int argc, char **argv) {
    const bool blind = argc > 1 && std::strcmp(argv[1], "--blind") == 0;
    const Turret turret{7, 760, 250, 90, 20};
    const DroveVec goal{1180, 190, 0};
    std::vector<Unit> units;
    for (float x : {60.0f, 90.0f, 120.0f})
        for (float y : {60.0f, 90.0f}) units.push_back({x, y, 0, 0, 0});

    Bot bot;
    for (const Unit &unit : units) bot.enlist(unit);
    bot.order(goal);

    int frame = 0;
    for (; frame < 2000 && bot.count_arrived() < units.size(); frame++) {
        bool seen = false;
        for (const Unit &unit : units) seen = seen || distance(unit, turret.x, turret.y) <= SIGHT;
        if (seen && !blind) bot.report(turret);

        const std::vector<DroveVec> wanted = bot.steer(units);
        for (size_t i = 0; i < units.size(); i++) move(units[i], wanted[i].x, wanted[i].y, turret);
    }

    size_t there = 0;
    float damage = 0;
    for (const Unit &unit : units) {
        there += distance(unit, goal.x, goal.y) < 2 * TILE;
        damage += unit.damage;
    }
    std::printf("%zu of %zu at the goal after %d frames, with %.0f damage\n", there, units.size(), frame, damage);
    return there == units.size() ? 0 : 1;
}
