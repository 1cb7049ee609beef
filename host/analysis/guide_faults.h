/* The ways in which a guide can be shown not to belong to the picture. Such a guide makes the
 * result worse than none would. */
#ifndef LOBECL_ANALYSIS_GUIDE_FAULTS_H
#define LOBECL_ANALYSIS_GUIDE_FAULTS_H

typedef enum GuideFault {
    GUIDE_SOUND,
    GUIDE_LIKE_COLOR, /* equal to a colour that may be an unlit texture, so it is still used */
    GUIDE_COPY,       /* equal to a noisy colour */
    GUIDE_NEGATIVE,
    GUIDE_NO_DIRECTIONS,
    GUIDE_TOO_BRIGHT,
    GUIDE_MIRRORED,
    GUIDE_UPSIDE_DOWN,
    GUIDE_ROTATED,
    GUIDE_SHIFTED,
    GUIDE_UNRELATED,
} GuideFault;

#endif
