// Puts the page together.

import { curveSection } from "./curves.js";
import { find } from "./dom.js";
import { startFeed } from "./feed.js";
import { startGestures } from "./gestures.js";
import { startLog } from "./log.js";
import { loudestSection, unheardSection } from "./loudest.js";
import { startMap } from "./map.js";
import { startMixer } from "./mixer.js";
import { startPolling } from "./polling.js";
import { startPrompt } from "./prompt.js";
import { selectionPanel } from "./selection.js";
import { startStatus } from "./status.js";
import { cueSection, soundSection } from "./triggers.js";

startMap();
startGestures();
startStatus();
startMixer();
find("details", HTMLElement).append(
  selectionPanel(),
  loudestSection(),
  unheardSection(),
  cueSection(),
  curveSection(),
  soundSection(),
);
startLog();
startPrompt();
startFeed();
startPolling();
