#include "io/codecs/guarded.h"

#include <OpenColorIO/OpenColorIO.h>

#include <cstring>
#include <glib.h>
#include <memory>
#include <mutex>
#include <sstream>

extern "C" {
#include "io/codecs/ocio.h"
}

namespace ocio = OCIO_NAMESPACE;

struct OcioView {
    std::string path, color_space, display, view, look;
    ViewNames names; /* of those strings */
    ocio::ConstConfigRcPtr config;
    bool shows_data;
};

struct OcioProcessor {
    const OcioView *view;
    ocio::ConstCPUProcessorRcPtr cpu;
};

namespace
{

using Text = std::unique_ptr<char, decltype(&g_free)>;
using Pattern = std::unique_ptr<GRegex, decltype(&g_regex_unref)>;

const char VERSION_KEY[] = "ocio_profile_version: 2.";
/* Stands in a config for a transform that this OpenColorIO lacks, as the name of a missing file. */
const char LACKING[] = "lobecl-lacks-this-transform";

std::string too_old(const std::string &what)
{
    return what + " needs a newer OpenColorIO than the " + ocio::GetVersion() +
           " that lobecl was built with";
}

template <class Work> lobecl_status with_config(const char *path, Work work) noexcept
{
    const auto attempt = [&] {
        try {
            work();
            return lobecl_status(LOBECL_OK);
        } catch (const std::invalid_argument &error) {
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s", path, error.what());
        }
    };
    return guarded(
        attempt, [&](const char *cause) { return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, cause); });
}

std::string replaced(const std::string &text, const std::string &regex, const std::string &by)
{
    const Pattern pattern(g_regex_new(regex.c_str(), G_REGEX_RAW, {}, nullptr), g_regex_unref);
    const Text result(
        g_regex_replace_literal(pattern.get(), text.c_str(), -1, 0, by.c_str(), {}, nullptr),
        g_free);
    return result ? result.get() : text;
}

/* OpenColorIO refuses the whole of a config of a later minor version, or with one built-in
 * transform that it lacks. Debian and Ubuntu have version 2.1, which has all that the AgX and
 * Filmic of Blender's config 2.4 use. So only the views that need more are left to fail. */
ocio::ConstConfigRcPtr load_newer(const char *path, std::string text)
{
    const auto builtins = ocio::BuiltinTransformRegistry::Get();
    std::string known;
    for (size_t i = 0; i < builtins->getNumBuiltins(); i++)
        known += std::string(i ? "|" : "") + "\\Q" + builtins->getBuiltinStyle(i) + "\\E";
    const std::string known_style = R"(style:\s*['"]?(?i:)" + known + R"()['"]?\s*[,}])";
    text = replaced(text, R"(!<BuiltinTransform>\s*\{(?![^}]*)" + known_style + R"()[^}]*\})",
                    std::string("!<FileTransform> {src: ") + LACKING + "}");
    std::istringstream stream(replaced(text, std::string(VERSION_KEY) + R"(\d+)",
                                       VERSION_KEY + std::to_string(OCIO_VERSION_MINOR)));
    const auto config = ocio::Config::CreateFromStream(stream)->createEditableCopy();
    const Text whole_path(g_canonicalize_filename(path, nullptr), g_free);
    config->setWorkingDir(Text(g_path_get_dirname(whole_path.get()), g_free).get());
    return config;
}

std::mutex logging_mutex;

/* OpenColorIO prints a warning for each key that it does not know. Its level is the process's. */
struct Silence {
    const std::lock_guard<std::mutex> lock{logging_mutex};
    const ocio::LoggingLevel level = ocio::GetLoggingLevel();
    Silence()
    {
        ocio::SetLoggingLevel(ocio::LOGGING_LEVEL_NONE);
    }
    ~Silence()
    {
        ocio::SetLoggingLevel(level);
    }
};

ocio::ConstConfigRcPtr load(const char *path)
{
    const Silence silence;
    if (g_str_has_prefix(path, "ocio://") && OCIO_VERSION_HEX < 0x02020000)
        throw std::runtime_error(too_old("a built-in config"));
    char *bytes = nullptr;
    g_file_get_contents(path, &bytes, nullptr, nullptr);
    const Text text(bytes, g_free);
    const char *version = bytes ? strstr(bytes, VERSION_KEY) : nullptr;
    const long minor = version ? strtol(version + strlen(VERSION_KEY), nullptr, 10) : 0;
    if (minor <= OCIO_VERSION_MINOR)
        return ocio::Config::CreateFromFile(path);
    try {
        return load_newer(path, bytes);
    } catch (const ocio::Exception &error) {
        throw std::runtime_error(too_old("this config of version 2." + std::to_string(minor)) +
                                 " (" + error.what() + ")");
    }
}

/* The name as the config spells it. */
template <class NameAt>
std::string choose(const std::string &kind, const char *wanted, int count, NameAt name_at)
{
    std::string list;
    for (int i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(name_at(i), wanted) == 0)
            return name_at(i);
        list += std::string(i ? ", '" : "'") + name_at(i) + "'";
    }
    throw std::invalid_argument("there is no " + kind + " '" + wanted + "': " +
                                (count ? "expected one of " + list : "the config has none"));
}

/* As Blender's menu means it: "Punchy" under the view AgX is the look "AgX - Punchy", even if
 * another view's look has the short name. "None" gives an empty name. */
std::string choose_look(const ocio::Config &config, const std::string &view, const char *wanted)
{
    const std::string of_view = view + " - " + wanted;
    if (config.getLook(of_view.c_str()))
        return config.getLook(of_view.c_str())->getName();
    if (!config.getLook(wanted) && g_ascii_strcasecmp(wanted, "None") == 0)
        return "";
    return choose("look", wanted, config.getNumLooks(),
                  [&](int i) { return config.getLookNameByIndex(i); });
}

void choose_names(const ViewNames &wanted, OcioView &own)
{
    const ocio::Config &config = *own.config;
    /* The lists of active displays and views are for menus, so a name may be outside them. */
    own.display =
        choose("display", wanted.display ? wanted.display : config.getDefaultDisplay(),
               config.getNumDisplaysAll(), [&](int i) { return config.getDisplayAll(i); });
    const char *display = own.display.c_str();
    const int defined = config.getNumViews(ocio::VIEW_DISPLAY_DEFINED, display);
    own.view = choose("'" + own.display + "' view transform",
                      wanted.view ? wanted.view : config.getDefaultView(display),
                      defined + config.getNumViews(ocio::VIEW_SHARED, display), [&](int i) {
                          return i < defined
                                     ? config.getView(ocio::VIEW_DISPLAY_DEFINED, display, i)
                                     : config.getView(ocio::VIEW_SHARED, display, i - defined);
                      });
    if (wanted.look)
        own.look = choose_look(config, own.view, wanted.look);
    if (wanted.color_space)
        own.color_space =
            config.getColorSpace(wanted.color_space)
                ? wanted.color_space
                : choose("colour space", wanted.color_space, config.getNumColorSpaces(),
                         [&](int i) { return config.getColorSpaceNameByIndex(i); });
    own.names = {own.path.c_str(), wanted.color_space ? own.color_space.c_str() : nullptr, display,
                 own.view.c_str(), own.look.empty() ? nullptr : own.look.c_str()};
    const auto shown =
        config.getColorSpace(config.getDisplayViewColorSpaceName(display, own.view.c_str()));
    own.shows_data = shown && shown->isData();
}

ocio::GroupTransformRcPtr steps_of(const OcioView &own, const char *space, double gain)
{
    const ocio::ConstConfigRcPtr &config = own.config;
    auto steps = ocio::GroupTransform::Create();
    const auto source = config->getColorSpace(space);
    if (!source)
        throw std::invalid_argument(std::string("the config has no ") + space +
                                    ": name the input's colour space with --colorspace");
    if (!source->isData() && config->hasRole(ocio::ROLE_SCENE_LINEAR)) {
        const auto to_linear = ocio::ColorSpaceTransform::Create();
        to_linear->setSrc(space);
        to_linear->setDst(space = ocio::ROLE_SCENE_LINEAR);
        steps->appendTransform(to_linear);
    }
    const double diagonal[16] = {gain, 0, 0, 0, 0, gain, 0, 0, 0, 0, gain, 0, 0, 0, 0, 1};
    const auto exposure = ocio::MatrixTransform::Create();
    exposure->setMatrix(diagonal);
    steps->appendTransform(exposure);
    if (own.names.look) {
        /* The values stay in the look's own colour space, which may have no exact inverse. */
        const auto look = ocio::LookTransform::Create();
        look->setSrc(space);
        look->setDst(space = config->getLook(own.names.look)->getProcessSpace());
        look->setLooks(own.names.look);
        steps->appendTransform(look);
    }
    const auto view = ocio::DisplayViewTransform::Create();
    view->setSrc(space);
    view->setDisplay(own.names.display);
    view->setView(own.names.view);
    view->setLooksBypass(own.names.look != nullptr);
    steps->appendTransform(view);
    return steps;
}

/* The config keeps its processors, so the frames of a sequence share one. */
ocio::ConstCPUProcessorRcPtr processor_of(const OcioView &own, const char *space, double gain)
{
    try {
        return own.config->getProcessor(steps_of(own, space, gain))->getDefaultCPUProcessor();
    } catch (const ocio::Exception &error) {
        if (strstr(error.what(), LACKING))
            throw std::runtime_error(
                too_old("showing '" + std::string(space) + "' through '" + own.view + "'"));
        throw;
    }
}

} // namespace

lobecl_status lcl_ocio_fail_without_config(void)
{
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "a view transform needs an OpenColorIO config: give --ocio FILE, or set $OCIO. "
                "Blender's is datafiles/colormanagement/config.ocio");
}

lobecl_status lcl_ocio_open(const ViewNames *names, OcioView **out)
{
    return with_config(names->config, [&] {
        auto own = std::make_unique<OcioView>();
        own->path = names->config;
        own->config = load(names->config);
        choose_names(*names, *own);
        if (names->color_space || own->config->hasRole(ocio::ROLE_SCENE_LINEAR))
            processor_of(*own, names->color_space ? names->color_space : ocio::ROLE_SCENE_LINEAR,
                         1);
        *out = own.release();
    });
}

void lcl_ocio_close(OcioView *view)
{
    delete view;
}

const ViewNames *lcl_ocio_names(const OcioView *view)
{
    return &view->names;
}

bool lcl_ocio_shows_data(const OcioView *view)
{
    return view->shows_data;
}

bool lcl_ocio_has_color_space(const OcioView *view, const char *name)
{
    bool has = false;
    with_config(view->names.config, [&] { has = view->config->getColorSpace(name) != nullptr; });
    return has;
}

lobecl_status lcl_ocio_processor(const OcioView *view, const char *color_space, double gain,
                                 OcioProcessor **out)
{
    return with_config(view->names.config, [&] {
        *out = new OcioProcessor{view, processor_of(*view, color_space, gain)};
    });
}

lobecl_status lcl_ocio_apply(const OcioProcessor *processor, float *pixels, int count, int channels)
{
    return with_config(processor->view->names.config, [&] {
        ocio::PackedImageDesc image(pixels, count, 1, 3, ocio::BIT_DEPTH_F32, sizeof(float),
                                    ptrdiff_t(channels * sizeof(float)), ocio::AutoStride);
        processor->cpu->apply(image);
    });
}

void lcl_ocio_processor_free(OcioProcessor *processor)
{
    delete processor;
}
