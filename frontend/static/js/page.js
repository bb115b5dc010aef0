/** What every page has. */

import "./forms.js";
import "./keys.js";
import "./live.js";
import "./upload.js";
import "./video.js";
import "./zoom.js";
