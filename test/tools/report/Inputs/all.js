// The tests share one process, as starting a browser takes longer than most of them.

require("./views.js");
require("./place.js");
require("./finding.js");
require("./sources.js");
require("./comparing.js");
require("./extremes.js");
