/* Tells the application, and HEDDLE_DEBUG=errors, why a call was refused. */
#include "device/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/codes.h"
#include "base/text.h"
#include "device/context.h"
#include "device/machine.h"

void hd_explain(const struct hd_call *call, const char *format, ...)
{
    bool heard = call->context && call->context->notify;
    if (!heard && !hd_machine.explain_errors)
        return;
    const char *code = hd_code_name(call->code) ?: "error";
    char *cause;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&cause, format, arguments) < 0)
        cause = NULL;
    va_end(arguments);
    char *text = cause ? hd_text("%s: %s: %s", call->name, code, cause) : NULL;
    const char *message = text ?: code;
    if (hd_machine.explain_errors)
        fprintf(stderr, "heddle: %s\n", message);
    if (heard)
        call->context->notify(message, NULL, 0, call->context->notify_data);
    free(text);
    free(cause);
}
