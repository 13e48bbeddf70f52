// drove check: loads each file on an engine of its own, and says how it would run.
#include "cli/commands.h"
#include "cli/gather.h"

static void print_located(FILE *out, const DroveFinding *finding, const char *label) {
    if (finding->line > 0)
        fprintf(out, "%s:%d: %s%s\n", finding->file, finding->line, label, finding->text);
    else
        fprintf(out, "%s: %s%s\n", finding->file, label, finding->text);
}

static void on_finding(void *user, const DroveFinding *finding) {
    (void)user;
    switch (finding->kind) {
    case DROVE_FINDING_COMPILED: printf("%s: compiled\n", finding->text); break;
    case DROVE_FINDING_INTERPRETED: printf("%s: interpreted\n", finding->text); break;
    case DROVE_FINDING_LOADED: printf("%s: loaded\n", finding->text); break;
    case DROVE_FINDING_EXIT: print_located(stdout, finding, ""); break;
    case DROVE_FINDING_WARNING: print_located(stderr, finding, "warning: "); break;
    case DROVE_FINDING_DUMP: puts(finding->text); break;
    }
}

static Outcome check_file(const Options *options, const char *path) {
    Drove *drove = create_engine(options, print_message, NULL);
    if (!drove) return OUTCOME_FAILED;
    DroveStatus status = (options->dump ? drove_dump_kernels : drove_check)(drove, path, on_finding, NULL);
    Outcome outcome = status == DROVE_OK ? OUTCOME_OK : report_failure(drove, status);
    drove_destroy(drove);
    return outcome;
}

Outcome command_check(const Options *options) {
    Gathered files;
    Outcome worst = gather(&files, options->operands, WANT_SCRIPTS);
    size_t count = worst == OUTCOME_OK ? files.count : 0;
    for (size_t i = 0; i < count; i++) {
        Outcome outcome = check_file(options, files.paths[i]);
        if (outcome > worst) worst = outcome;
    }
    gathered_release(&files);
    return worst;
}
