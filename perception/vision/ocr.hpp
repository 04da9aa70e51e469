#pragma once

#include <future>
#include <map>
#include <memory>
#include <opencv2/core.hpp>
#include <string>

#include "perception/vision/language.hpp"

namespace tesseract {
class TessBaseAPI;
}

namespace stillclick {

struct Reading {
    std::u32string text;    ///< normalised
    double confidence = 0;  ///< of its least certain character, from 0 to 100
};

/// Tesseract, reading one line at a time. A model is loaded when it is first needed.
class Ocr {
public:
    /// How many ways there are to present a mark. Their errors are partly independent.
    static constexpr int variants = 5;

    Ocr();
    ~Ocr();

    /// Starts to load the English model on another thread.
    void load_ahead();

    /// Whether the model is installed. Asking loads it.
    bool knows(Language language);

    /// Throws MachineError if the model is not installed.
    Reading read(const cv::Mat& coverage, Language language, int variant);

private:
    std::map<Language, std::unique_ptr<tesseract::TessBaseAPI>> engines_;  ///< null where the model is missing
    std::future<std::unique_ptr<tesseract::TessBaseAPI>> loading_;
};

}  // namespace stillclick
