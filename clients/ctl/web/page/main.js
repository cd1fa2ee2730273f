// Puts the page together.

import { curveSection } from "./curves.js";
import { find } from "./dom.js";
import { startFeed } from "./feed.js";
import { startGestures } from "./gestures.js";
import { startKeys } from "./keys.js";
import { startLibrary } from "./library.js";
import { startListening } from "./listen.js";
import { startLog } from "./log.js";
import { loudestSection, unheardSection } from "./loudest.js";
import { startMap } from "./map.js";
import { startMixer } from "./mixer.js";
import { startPolling } from "./polling.js";
import { startPrompt } from "./prompt.js";
import { startSearch } from "./search.js";
import { selectionPanel } from "./selection.js";
import { startStatus } from "./status.js";
import { startTuning } from "./tuning.js";

startMap();
startGestures();
startKeys();
startStatus();
startListening();
startSearch();
startTuning();
startMixer();
find("details", HTMLElement).append(
  selectionPanel(),
  curveSection(),
  loudestSection(),
  unheardSection(),
);
startLibrary();
startLog();
startPrompt();
startFeed();
startPolling();
