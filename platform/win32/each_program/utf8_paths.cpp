// Before GCC 12.3, std::filesystem::path gives its name as UTF-8 but reads one in the C locale, which msvcrt cannot set
// to UTF-8. The linker puts this in the place of the function that it reads with, std::codecvt<wchar_t>::do_in.
#include <windows.h>

#include <locale>

extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end, const char*& from_next,
    wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
    const int count = MultiByteToWideChar(CP_UTF8, 0, from, from_end - from, to, to_end - to);
    from_next = from_end;
    to_next = to + count;
    return count > 0 || from == from_end ? std::codecvt_base::ok : std::codecvt_base::error;
}
