#include "perception/locator/present_time.hpp"

#include <fmt/chrono.h>

#include <array>
#include <regex>

namespace stillclick {
namespace {

/// A stamp is read a while after it was made.
constexpr int minutes_of_slack = 3;

void add_times(std::vector<std::string>& found, const std::string& text, const std::tm& now) {
    static const std::regex time_of_day(
        R"((\d{1,2})(?::|：|(?:\xE2\x80\x8E)?∶)(\d{2})((?::|：|(?:\xE2\x80\x8E)?∶)\d{2}([.,]\d+)?)?( ?[AaPp][Mm]\b)?)");
    constexpr int half_a_day = 12 * 60;
    for (std::sregex_iterator match(text.begin(), text.end(), time_of_day), end; match != end; ++match) {
        const int shown = 60 * std::stoi(match->str(1)) + std::stoi(match->str(2));
        const int apart = std::abs(shown - (60 * now.tm_hour + now.tm_min)) % half_a_day;
        if (std::min(apart, half_a_day - apart) <= minutes_of_slack) found.push_back(match->str());
    }
}

void add_dates(std::vector<std::string>& found, const std::string& text, const std::tm& now) {
    const auto either = [](int number) { return fmt::format("0?{}", number); };
    const std::string day = either(now.tm_mday);
    const std::string month = either(now.tm_mon + 1);
    const std::string year = fmt::format("(?:{0:%Y}|{0:%y})", now);
    const std::string month_name = fmt::format("(?:{0:%B}|{0:%b}\\.?)", now);
    const std::string weekday = fmt::format("(?:(?:{0:%A}|{0:%a}),? +)?", now);
    const std::array spellings{
        fmt::format("{0}[-/.]{1}[-/.]{2}T?", year, month, day),
        fmt::format("(?:{0}[-/.]{1}|{1}[-/.]{0})[-/.]{2}", day, month, year),
        fmt::format("{}(?:st|nd|rd|th|\\.)?[ -]{}(?:,?[ -]{})?", day, month_name, year),
        fmt::format("{} +{}(?:st|nd|rd|th)?(?:,? {})?", month_name, day, year),
        fmt::format("(?:{} ?年 ?)?{} ?月 ?{} ?日", year, month, day),
        fmt::format("{:%Y%m%d}(?:[-_T]?\\d{{4,6}})?", now),
    };
    for (const std::string& spelling : spellings) {
        const std::regex date(fmt::format("(?:^|[^0-9])({}{})(?![0-9]{{3}}|[0-9](?![0-9]?:))", weekday, spelling));
        if (std::smatch match; std::regex_search(text, match, date)) found.push_back(match.str(1));
    }
}

}  // namespace

std::vector<std::string> present_times(const std::string& text, std::time_t now) {
    std::vector<std::string> found;
    if (text.find_first_of("0123456789") == std::string::npos) return found;
    for (const std::tm& clock : {fmt::localtime(now), fmt::gmtime(now)}) {
        add_times(found, text, clock);
        if (text.size() >= 5) add_dates(found, text, clock);
    }
    return found;
}

}  // namespace stillclick
