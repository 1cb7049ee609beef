/* JPEG, through libjpeg, which leaves a failed call by longjmp. Whatever must be freed afterwards
 * lives in a Codec, outside the function that called setjmp. */
#include "io/codecs/format.h"
#include "io/codecs/orientation.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* Encoders write about ten. Each costs a sweep of the image, however few bytes it has. */
enum { MOST_SCANS = 256, EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2 };

typedef struct Codec {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr reader;
    struct jpeg_progress_mgr progress;
    jmp_buf exit;
    Source *source;
    uint64_t offset;
    JSAMPLE *row;
    JOCTET *profile;
    JOCTET bytes[4096];
    char error[JMSG_LENGTH_MAX];
} Codec;

static void give_up(Codec *codec, const char *cause)
{
    snprintf(codec->error, sizeof codec->error, "%s", cause);
    longjmp(codec->exit, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    give_up(jpeg->client_data, cause);
}

/* libjpeg only warns of damaged pixels, and carries on with grey. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    Codec *codec = jpeg->client_data;
    if (codec->jpeg.input_scan_number > MOST_SCANS)
        give_up(codec, "it has too many scans");
}

static boolean read_bytes(j_decompress_ptr jpeg)
{
    Codec *codec = jpeg->client_data;
    const uint64_t left =
        codec->offset < codec->source->size ? codec->source->size - codec->offset : 1;
    const size_t size = left < sizeof codec->bytes ? (size_t)left : sizeof codec->bytes;
    if (lcl_source_read(codec->source, codec->offset, codec->bytes, size) != size)
        give_up(codec, "unexpected end of file");
    codec->offset += size;
    codec->reader.next_input_byte = codec->bytes;
    codec->reader.bytes_in_buffer = size;
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count)
{
    Codec *codec = jpeg->client_data;
    if (count <= 0)
        return;
    codec->offset = codec->offset - codec->reader.bytes_in_buffer + (uint64_t)count;
    codec->reader.bytes_in_buffer = 0;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

/* 0 past the end. */
static size_t exif_number(const JOCTET *tiff, size_t size, size_t at, size_t bytes)
{
    size_t number = 0;
    for (size_t i = 0; at < size && bytes <= size - at && i < bytes; i++)
        number = number << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

/* EXIF is a small TIFF file, whose first directory holds the orientation. */
static int exif_orientation(const struct jpeg_marker_struct *marker)
{
    enum { ENTRY_BYTES = 12, ORIENTATION_TAG = 274 };
    static const char SIGNATURE[] = "Exif\0";
    for (; marker; marker = marker->next) {
        if (marker->data_length < sizeof SIGNATURE ||
            memcmp(marker->data, SIGNATURE, sizeof SIGNATURE) != 0)
            continue;
        const JOCTET *tiff = marker->data + sizeof SIGNATURE;
        const size_t size = marker->data_length - sizeof SIGNATURE;
        size_t at = exif_number(tiff, size, 4, 4);
        size_t entries = exif_number(tiff, size, at, 2);
        for (at += 2; entries--; at += ENTRY_BYTES) {
            const size_t value = exif_number(tiff, size, at + 8, 2);
            if (exif_number(tiff, size, at, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
                return (int)value;
        }
    }
    return 1;
}

static lobecl_status read_pixels(Codec *codec, const PartPlanes *target, Orientation orientation)
{
    struct jpeg_decompress_struct *jpeg = &codec->jpeg;
    jpeg_start_decompress(jpeg);
    const int samples = jpeg->output_components, colors = samples == 1 ? 1 : 3;
    codec->row = calloc(jpeg->output_width, (size_t)samples * sizeof *codec->row);
    if (!codec->row)
        return FAIL_MEMORY();
    /* Adobe's programs store the paper that is left, and others the ink. */
    const int inversion = samples == 4 && !jpeg->saw_Adobe_marker ? MAXJSAMPLE : 0;
    for (uint32_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, &codec->row, 1);
        const JSAMPLE *pixel = codec->row;
        for (uint32_t x = 0; x < jpeg->output_width; x++, pixel += samples) {
            const float white = samples == 4 ? (float)(pixel[3] ^ inversion) / MAXJSAMPLE : 1;
            for (int c = 0; c < colors; c++)
                if (target->planes[c])
                    target->planes[c][oriented_index(&orientation, x, y)] =
                        white * (float)(pixel[c] ^ inversion) / MAXJSAMPLE;
        }
    }
    return LOBECL_OK;
}

static lobecl_status take_image(Codec *codec, ImageFile *file, const PartPlanes *target)
{
    const struct jpeg_decompress_struct *jpeg = &codec->jpeg;
    if (jpeg->out_color_space == JCS_UNKNOWN)
        give_up(codec, "it is not grey, RGB or CMYK");
    const Orientation orientation =
        orientation_of(exif_orientation(jpeg->marker_list), jpeg->image_width, jpeg->image_height);
    const Window window = {0, 0, (int)orientation.columns, (int)orientation.rows};
    const int colors = jpeg->num_components == 1 ? 1 : 3;
    if (!target) {
        TRY(lcl_image_file_add_part(file, "",
                                    (Part){.data = window, .display = window, .integer_bits = 8}));
        unsigned size;
        if (jpeg_read_icc_profile(&codec->jpeg, &codec->profile, &size))
            TRY(lcl_space_set_profile(&file->parts->space, codec->profile, size));
        return lcl_image_file_add_colors(file, colors, false, "8-bit");
    }
    const Part *part = file->parts;
    if (part->data.width != window.width || part->data.height != window.height ||
        part->channel_count != colors)
        give_up(codec, "it has changed since it was opened");
    return read_pixels(codec, target, orientation);
}

/* Describes the file if `target` is NULL. */
static lobecl_status decode(Codec *codec, ImageFile *file, const PartPlanes *target)
{
    if (setjmp(codec->exit))
        return lcl_source_fail(codec->source, "JPEG", codec->error);
    jpeg_create_decompress(&codec->jpeg);
    codec->jpeg.src = &codec->reader;
    codec->jpeg.progress = &codec->progress;
    jpeg_save_markers(&codec->jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(&codec->jpeg, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(&codec->jpeg, TRUE);
    return take_image(codec, file, target);
}

lobecl_status lcl_jpeg_read(ImageFile *file, const PartPlanes *target)
{
    Codec codec = {.source = &file->source,
                   .reader = {.init_source = do_nothing,
                              .fill_input_buffer = read_bytes,
                              .skip_input_data = skip_bytes,
                              .resync_to_restart = jpeg_resync_to_restart,
                              .term_source = do_nothing},
                   .progress = {.progress_monitor = on_progress}};
    codec.jpeg.err = jpeg_std_error(&codec.errors);
    codec.jpeg.client_data = &codec;
    codec.errors.error_exit = on_error;
    codec.errors.emit_message = on_message;
    const lobecl_status status = decode(&codec, file, target);
    jpeg_destroy_decompress(&codec.jpeg);
    free(codec.row);
    free(codec.profile);
    return status;
}

lobecl_status lcl_jpeg_open(ImageFile *file)
{
    return lcl_jpeg_read(file, NULL);
}
