#include "config.h"

#include "commands/bulk_command.h"

int bulk_command_compile(struct bulk_command *bulk, struct session *session,
                         struct command_args args, struct error *err)
{
    const struct selector_config config = session_get_selector_config(session);

    *bulk = (struct bulk_command){};
    if (str_is(args.argv[0], "query")) {
        bulk->query = query_compile(args, &config, err);
        bulk->selector = bulk->query ? &bulk->query->plan.selector : nullptr;
    } else if (str_is(args.argv[0], "replace")) {
        bulk->replacer = replacer_compile(args, &config, err);
        bulk->selector = bulk->replacer ? &bulk->replacer->selector : nullptr;
    } else {
        bulk->each = each_compile(session, args, err);
        bulk->selector = bulk->each ? each_get_selector(bulk->each) : nullptr;
    }
    return bulk->selector ? 0 : -1;
}

void bulk_command_release(const struct bulk_command *bulk)
{
    each_free(bulk->each);
    query_free(bulk->query);
    replacer_free(bulk->replacer);
}

bool bulk_command_is_satisfied(const struct bulk_command *bulk)
{
    return field_match_is_satisfied(&bulk->selector->match) &&
           (!bulk->replacer || replacer_is_satisfied(bulk->replacer));
}

int bulk_command_check_matched(const struct bulk_command *bulk,
                               notice_fn *notice, struct error *err)
{
    if (selector_check_matched(bulk->selector, notice, err) < 0)
        return -1;
    return bulk->replacer ? replacer_check_matched(bulk->replacer, err) : 0;
}
