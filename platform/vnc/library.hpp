#pragma once

namespace stillclick::vnc {

/// A function of libgvnc or of a library that it needs. They are loaded on the first call, since linking them would
/// slow the start of every command. Throws MachineError if they are missing.
void* find_function(const char* name);

}  // namespace stillclick::vnc

/// As in `GVNC(vnc_connection_new)()`.
#define GVNC(function) reinterpret_cast<decltype(&(function))>(stillclick::vnc::find_function(#function))
