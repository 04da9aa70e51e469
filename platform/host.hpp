#pragma once

namespace stillclick {

/// Whether this system can give an app a screen and a HOME of its own. If not, apps run on the person's desktop.
bool has_sandbox();

/// Makes standard input, output and error carry UTF-8 and a terminal's codes, byte for byte. `main` calls it first.
void prepare_standard_streams();

}  // namespace stillclick
