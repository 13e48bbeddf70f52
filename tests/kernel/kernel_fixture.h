// A crowd with one behaviour, which is checked, and run on kernels and in the VM.
#ifndef DROVE_TESTS_KERNEL_FIXTURE_H
#define DROVE_TESTS_KERNEL_FIXTURE_H

#include "../script/project_fixture.h"

#define A "behaviours/a.lua"
#define CROWD                                                                    \
    "world:reset { size = vec(60, 60), edges = 'wrap', fields = { mood = 0 } } " \
    "for i = 1, 100 do world:spawn({ pos = world:random_point(), team = i %% 2 + 1, mood = i }):add('a') end"

static char findings[1024];

static inline void note_finding(void *user, const DroveFinding *finding) {
    (void)user;
    size_t length = strlen(findings);
    if (finding->line)
        snprintf(findings + length, sizeof findings - length, "; %d: %s", finding->line, finding->text);
    else
        snprintf(findings, sizeof findings, "%s", finding->kind == DROVE_FINDING_COMPILED ? "compiled" : "interpreted");
}

static inline const char *check(void) {
    DroveOptions options = project_options();
    Drove *checker = drove_create(&options);
    ck_assert_msg(drove_check(checker, A, note_finding, NULL) == DROVE_OK, "%s", drove_error(checker));
    drove_destroy(checker);
    return findings;
}

// Runs scripts/crowd.lua both ways, and returns how many calls left the kernels.
static inline uint64_t exits_in(int steps) {
    char hashes[2][DROVE_HASH_SIZE];
    uint64_t exits = 0;
    for (int interpret = 0; interpret < 2; interpret++) {
        DroveOptions options = project_options();
        options.interpret = interpret;
        Drove *run = drove_create(&options);
        ck_assert_msg(drove_start(run, "crowd", NULL, 0) == DROVE_OK, "%s", drove_error(run));
        for (int i = 0; i < steps; i++) ck_assert_int_eq(drove_step(run), DROVE_OK);
        drove_hash(run, hashes[interpret]);
        if (!interpret) exits = drove_behaviour_stats(run, 0)->exits;
        drove_destroy(run);
    }
    ck_assert_str_eq(hashes[0], hashes[1]);
    return exits;
}

// The body starts on line 4.
static inline void put_steer(const char *prelude, const char *body) {
    put(A,
        "%s\nlocal a = { params = { list = { { 3, 4, 5 } } }, state = { total = 0 } }\nfunction a:steer(agent, "
        "dt)\n%s\nend\nreturn a",
        prelude, body);
    put("scripts/crowd.lua", "return { start = function() " CROWD " end }");
}

#endif
