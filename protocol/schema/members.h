// Keys with a name after a slash, such as send/BUS. The schema has one row for such a family, its
// *stem*. Each *member* that a scene declares gets a copy of that row, and so a KeyId of its own:
// all that takes a key then works for members too.
//
// Only scenes declare, so no flood of messages can use up the rows. Any thread may call these.
#pragma once

#include "protocol/schema/schema.h"

// The stem of which `text` spells a member, and that member's name. False if it spells none.
bool member_split(Kind kind, const char *text, KeyId *stem, const char **name);

// The member's key, or the stem itself if no scene has declared it.
KeyId member_find(KeyId stem, const char *name);
bool member_declare(KeyId stem, const char *name, KeyId *key, GError **error);

// As schema_find_key(), for members too. A scene declares those that it sets. For any other that is
// not known, `*key` is the stem.
bool member_or_key_find(Kind kind, const char *text, bool is_scene, KeyId *key, GError **error);

// Whether a wildcard in a query's key reaches the member.
bool member_matches(KeyId key, const char *pattern);
