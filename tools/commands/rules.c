#include "cli/command.h"
#include "help/help.h"

#include <string.h>

static const struct {
    const char *name;
    const char *meaning;
} sources[] = {
    [TEXSURF_RULE_SOURCE_LIBRARY] = {"library", "This concerns texsurf's own calls or files."},
    [TEXSURF_RULE_SOURCE_DRIVER] = {"driver", "The driver refuses this too, without saying why."},
    [TEXSURF_RULE_SOURCE_STRICTER] = {"stricter",
                                      "The driver may accept this, and give wrong results."},
};

static void print_field(const char *label, const char *text)
{
    cli_print_wrapped(text, printf("  %-8s", label));
}

static cli_status print_rule(texsurf_rule rule, bool json)
{
    texsurf_rule_info info;
    texsurf_rule_get_info(rule, &info, sizeof info);
    const char *status = texsurf_status_get_name(info.status);
    if (json)
        return cli_print_json(json_pack(
            "{ss sI ss ss ss ss}", "rule", info.id, "number", (json_int_t)rule, "status", status,
            "source", sources[info.source].name, "reason", info.reason, "remedy", info.remedy));
    printf("%s (number %u, status %s)\n", info.id, rule, status);
    print_field("reason", info.reason);
    print_field("remedy", info.remedy);
    print_field("source", sources[info.source].meaning);
    return CLI_OK;
}

static cli_status find_rule(const char *id, texsurf_rule *out)
{
    cli_suggestion suggestion = {.word = id};
    for (*out = texsurf_rule_next(TEXSURF_RULE_NONE); *out; *out = texsurf_rule_next(*out)) {
        if (strcmp(texsurf_rule_get_id(*out), id) == 0)
            return CLI_OK;
        cli_suggest(&suggestion, texsurf_rule_get_id(*out));
    }
    if (suggestion.nearest)
        return cli_fail_usage("unknown rule \"%s\"; did you mean %s?", id, suggestion.nearest);
    return cli_fail_usage("unknown rule \"%s\"; \"texsurf rules\" lists them", id);
}

static cli_status run_rules(const cli_args *args)
{
    bool json = cli_has(args, &cli_json_option);
    texsurf_rule rule = TEXSURF_RULE_NONE;
    if (args->operand_count == 0) {
        while ((rule = texsurf_rule_next(rule)))
            CLI_TRY(print_rule(rule, json));
    }
    for (size_t i = 0; i < args->operand_count; i++) {
        CLI_TRY(find_rule(args->operands[i], &rule));
        CLI_TRY(print_rule(rule, json));
    }
    return CLI_OK;
}

const cli_command rules_command = {
    .name = "rules",
    .summary = "Give the reason and the remedy for each rule",
    .usage = CLI_LINES("[RULE...] [--json]"),
    .details = "A refusal ends with the id of the rule that was broken, such as [pitch-alignment]. "
               "Without a RULE, all are listed. Ids and numbers never change. In C, that rule is "
               "TEXSURF_RULE_PITCH_ALIGNMENT.",
    .examples = CLI_LINES("pitch-alignment"),
    .groups = CLI_GROUPS(CLI_GROUP("Options", &cli_json_option), &cli_message_group),
    .most_operands = SIZE_MAX,
    .run = run_rules,
};
