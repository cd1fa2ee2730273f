#include "daemon/engine/output/feeds.h"

const Feed *feeds_find(const Feeds *feeds, int bus, bool is_to_parent)
{
    for (const Feed *feed = feeds->each; feed < feeds->each + feeds->count; feed++)
        if (feed->bus == bus && feed->is_to_parent == is_to_parent)
            return feed;
    return NULL;
}

void feeds_aim(Feeds *feeds, const Wish *wishes, int count, bool at_once)
{
    float gains[FEEDS_MAX] = {0};
    int old_count = feeds->count, kept = 0;
    for (const Wish *wish = wishes; wish < wishes + count; wish++) {
        const Feed *feed = feeds_find(feeds, wish->bus, wish->is_to_parent);
        if (!feed && feeds->count < FEEDS_MAX) {
            feeds->each[feeds->count] = (Feed){wish->bus, wish->is_to_parent};
            feed = &feeds->each[feeds->count++];
        }
        if (feed)
            gains[feed - feeds->each] = wish->gain;
    }
    for (int i = 0; i < feeds->count; i++) {
        Feed *feed = &feeds->each[i];
        feed->is_new = i >= old_count;
        spline_move(&feed->gain, at_once ? gains[i] : gain_step(feed->gain.future, gains[i]),
                    at_once);
        if (!spline_is_zero(&feed->gain))
            feeds->each[kept++] = *feed;
    }
    feeds->count = kept;
}

void feeds_hold(Feeds *feeds)
{
    for (Feed *feed = feeds->each; feed < feeds->each + feeds->count; feed++)
        spline_aim(&feed->gain, feed->gain.future);
}
