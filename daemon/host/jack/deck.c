#include "daemon/host/jack/deck.h"

#include <string.h>

void spare_init(Spare *spare)
{
    memset(spare->audio, 0, sizeof spare->audio);
    for (int channel = 0; channel < CHANNELS_MAX; channel++)
        spare->channels[channel] = spare->audio[channel];
}

void deck_run_unheard(const Deck *deck, Frame frame, int most, Spare *spare) REALTIME
{
    for (Frame left = MIN(frame - engine_played(deck->engine), most); left > 0;
         left -= SPARE_FRAMES)
        engine_render(deck->engine, NULL, spare->channels, (int)MIN(left, SPARE_FRAMES));
}

void deck_add(const Deck *deck, const Buffers *buffers, int frames, Fade first, Fade second,
              Spare *spare) REALTIME
{
    for (int done = 0; done < frames; done += SPARE_FRAMES) {
        int count = MIN(frames - done, SPARE_FRAMES), channels = deck->format.outputs;
        const float *inputs[INPUTS_MAX];
        for (int i = 0; i < deck->format.inputs; i++)
            inputs[i] = buffers->inputs[i] + done;
        engine_render(deck->engine, inputs, spare->channels, count);
        fade_apply(fade_after(first, done), spare->channels, channels, count);
        fade_apply(fade_after(second, done), spare->channels, channels, count);
        for (int channel = 0; channel < channels; channel++)
            for (int i = 0; i < count; i++)
                buffers->outputs[channel][done + i] += spare->audio[channel][i];
    }
}
