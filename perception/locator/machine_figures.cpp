#include "perception/locator/machine_figures.hpp"

#include <regex>

namespace stillclick {

std::vector<std::string> machine_figures(const std::string& text) {
    constexpr size_t longest = 2000;
    static const std::regex figure(R"(\d[\d.,]*(?: ?/ ?\d[\d.,]*)? ?(?:[kKMGT]i?[Bb]|ms)\b)");
    std::vector<std::string> found;
    if (text.size() > longest) return found;
    for (std::sregex_iterator match(text.begin(), text.end(), figure), end; match != end; ++match)
        found.push_back(match->str());
    return found;
}

}  // namespace stillclick
