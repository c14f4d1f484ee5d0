/* Errors and their names. */
#include <stdarg.h>

#include "base/codes.h"
#include "host/object.h"

#define NAMED(code) {code, #code}
static const struct {
    int code;
    const char *name;
} names[] = {
    NAMED(HD_ERR_ARGUMENT),   NAMED(HD_ERR_TYPE),       NAMED(HD_ERR_SHAPE),
    NAMED(HD_ERR_SETTING),    NAMED(HD_ERR_NOT_FOUND),  NAMED(HD_ERR_BUILD),
    NAMED(HD_ERR_FILE),       NAMED(HD_ERR_MEMORY),     NAMED(HD_ERR_UNSUPPORTED),
    NAMED(HD_ERR_STATE),      NAMED(HD_ERR_DEADLOCK),   NAMED(HD_ERR_SKIPPED),
    NAMED(HD_ERR_ITERATIONS), NAMED(HD_ERR_STAGNATION), NAMED(HD_ERR_BREAKDOWN),
    NAMED(HD_ERR_NOT_FINITE), NAMED(HD_ERR_SINGULAR),
};

const char *hd_library_version(void)
{
    return HD_VERSION;
}

const char *hd_error_name(int code)
{
    for (size_t i = 0; i < HD_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return hd_code_name(code);
}

void hd_fail(hd_error *e, int code, const char *format, ...)
{
    if (e->code)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(e->message, sizeof e->message, format, arguments);
    va_end(arguments);
    e->code = code ? code : 1;
}

void hd_error_clear(hd_error *e)
{
    if (e) {
        e->code = 0;
        e->message[0] = '\0';
    }
}

bool hd_error_check(hd_error *e, cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        hd_fail(e, status, "%s failed with %s (%d)", call,
                hd_error_name(status) ?: "a code of the driver's own", status);
    return !e->code;
}
