// Clears the depth within a scissor rectangle, which a load operation cannot do.

import package::common::screen::vertex_screen;
