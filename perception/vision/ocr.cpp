#include "perception/vision/ocr.hpp"

#include <fmt/core.h>

#include <tesseract/baseapi.h>
#include <tesseract/resultiterator.h>

#include <opencv2/imgproc.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"

// From omp.h, which belongs to one compiler and cannot be read by another's tools.
extern "C" void omp_set_max_active_levels(int levels);

namespace stillclick {
namespace {

/// How a mark is put before the network, which scales each line to a fixed height.
struct Presentation {
    double margin;   ///< above and below, as a share of the mark's height
    double stretch;  ///< of its width
    double gamma;    ///< below 1 makes it bolder
};
constexpr std::array<Presentation, Ocr::variants> presentations{
    {{0.25, 1.1, 1.0}, {0.15, 1.0, 0.8}, {0.35, 1.3, 1.0}, {0.2, 1.25, 1.3}, {0.3, 1.0, 0.9}}};

cv::Mat presented(const cv::Mat& coverage, const Presentation& how) {
    constexpr double line_height = 48;
    // A dash or a dot is not blown up to the height of a line.
    const int height = std::max(coverage.rows, 8);
    const int above = int(std::lround(how.margin * height)) + (height - coverage.rows) / 2;
    cv::Mat line;
    cv::copyMakeBorder(coverage, line, above, above, height / 2, height / 2, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    const double scale = line_height / line.rows;
    cv::resize(line, line, {}, scale * how.stretch, scale, scale > 1 ? cv::INTER_CUBIC : cv::INTER_AREA);
    cv::Mat_<uchar> tones(1, 256);
    for (int i = 0; i < 256; ++i) tones(i) = cv::saturate_cast<uchar>(255 - 255 * std::pow(i / 255.0, how.gamma));
    cv::LUT(line, tones, line);
    return line;
}

Reading result_of(tesseract::TessBaseAPI& engine) {
    const std::unique_ptr<char[]> text(engine.GetUTF8Text());
    Reading reading{to_utf32(normalised(text ? text.get() : ""))};
    const std::unique_ptr<tesseract::ResultIterator> symbol(engine.GetIterator());
    if (reading.text.empty() || !symbol) return reading;
    reading.confidence = 100;
    do {
        reading.confidence = std::min<double>(reading.confidence, symbol->Confidence(tesseract::RIL_SYMBOL));
    } while (symbol->Next(tesseract::RIL_SYMBOL));
    return reading;
}

std::unique_ptr<tesseract::TessBaseAPI> load_model(Language language) {
    // A dictionary would mend the very differences that must be seen. The network heeds only the first of these for
    // that.
    const std::vector<std::string> names{"lstm_use_matrix", "tessedit_do_invert", "preserve_interword_spaces"};
    const std::vector<std::string> values{"0", "0", "1"};
    auto loaded = std::make_unique<tesseract::TessBaseAPI>();
    loaded->SetVariable("debug_file", "/dev/null");
    const char* model = language_models.at(size_t(language)).model;
    if (loaded->Init(nullptr, model, tesseract::OEM_LSTM_ONLY, nullptr, 0, &names, &values, false) != 0) loaded.reset();
    return loaded;
}

}  // namespace

Ocr::Ocr() = default;
Ocr::~Ocr() = default;

void Ocr::load_ahead() {
    if (!engines_.contains(Language::english) && !loading_.valid())
        loading_ = std::async(std::launch::async, load_model, Language::english);
}

bool Ocr::knows(Language language) {
    const auto [engine, is_new] = engines_.try_emplace(language);
    if (is_new)
        engine->second = language == Language::english && loading_.valid() ? loading_.get() : load_model(language);
    return engine->second != nullptr;
}

Reading Ocr::read(const cv::Mat& coverage, Language language, int variant) {
    if (coverage.empty()) return {};
    // Tesseract asks OpenMP for four threads, which spin for longer than a label takes to read.
    omp_set_max_active_levels(0);
    if (!knows(language)) {
        const LanguageModel& missing = language_models.at(size_t(language));
        throw MachineError(
            fmt::format("Tesseract has no model '{}': install the package {}", missing.model, missing.package));
    }
    tesseract::TessBaseAPI& reader = *engines_.at(language);
    const cv::Mat line = presented(coverage, presentations[variant]);
    // Tesseract reads best when it finds the baseline itself, but in a glyph or two it may find no line.
    for (const auto mode : {tesseract::PSM_SINGLE_LINE, tesseract::PSM_RAW_LINE}) {
        reader.SetPageSegMode(mode);
        reader.SetImage(line.data, line.cols, line.rows, 1, int(line.step));
        reader.SetSourceResolution(300);
        if (Reading reading = result_of(reader); !reading.text.empty()) return reading;
    }
    return {};
}

}  // namespace stillclick
