/* Prints docs/rules.md from the table of rules. */
#include <texsurf/error.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char introduction[] =
    "# Rules\n"
    "\n"
    "<!-- Generated from lib/include/texsurf/rules.def by `make update-rules`. -->\n"
    "\n"
    "A refusal ends with the id of the rule that was broken:\n"
    "\n"
    "    pitch is 120 bytes; this device needs a multiple of 32: use 128 [pitch-alignment]\n"
    "\n"
    "In C, `texsurf_error.rule` is then `TEXSURF_RULE_PITCH_ALIGNMENT`. Ids and numbers never\n"
    "change. The status is `invalid` unless another stands beside the number.\n"
    "[Checking](checking.md) shows how to ask ahead, and how the rules are held against a "
    "driver.\n";

static const char *const sections[] = {
    [TEXSURF_RULE_SOURCE_DRIVER] = "The driver's rules\n\n"
                                   "The driver refuses these too, without saying why.",
    [TEXSURF_RULE_SOURCE_STRICTER] = "Stricter than the driver\n\n"
                                     "The driver may accept these, and then give wrong results.",
    [TEXSURF_RULE_SOURCE_LIBRARY] = "The library's rules\n\n"
                                    "These concern texsurf's own calls and files.",
};

/* The rule whose id comes next in the alphabet. Its id is NULL after the last. */
static texsurf_rule_info next_by_id(const char *after)
{
    texsurf_rule next = TEXSURF_RULE_NONE;
    for (texsurf_rule rule = texsurf_rule_next(0); rule; rule = texsurf_rule_next(rule)) {
        const char *id = texsurf_rule_get_id(rule);
        if (strcmp(id, after) > 0 && (!next || strcmp(id, texsurf_rule_get_id(next)) < 0))
            next = rule;
    }
    texsurf_rule_info info;
    texsurf_rule_get_info(next, &info, sizeof info);
    return info;
}

static void print_section(texsurf_rule_source source)
{
    printf("\n## %s\n\n| Rule | Number | Reason | Remedy |\n| --- | --- | --- | --- |\n",
           sections[source]);
    for (texsurf_rule_info info = next_by_id(""); info.id; info = next_by_id(info.id)) {
        if (info.source != source)
            continue;
        printf("| `%s` | %u", info.id, info.rule);
        if (info.status != TEXSURF_E_INVALID)
            printf(", `%s`", texsurf_status_get_name(info.status));
        printf(" | %s | %s |\n", info.reason, info.remedy);
    }
}

int main(void)
{
    fputs(introduction, stdout);
    print_section(TEXSURF_RULE_SOURCE_DRIVER);
    print_section(TEXSURF_RULE_SOURCE_STRICTER);
    print_section(TEXSURF_RULE_SOURCE_LIBRARY);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
