/* Asks the compiler how it would vectorise a kernel. Nothing of this is cached or loaded. */
#include <stdlib.h>
#include <string.h>

#include "base/cl_heddle_tools.h"
#include "device/programs/internal.h"
#include "device/programs/messages.h"

static cl_int read_explanation(const struct hd_reply *reply, struct hd_explanation *out)
{
    struct hd_variant_info info;
    struct hd_variant_key key;
    struct hd_reader in = {reply->result, false};
    struct hd_bytes info_bytes = hd_get_block(&in), key_bytes = hd_get_block(&in);
    struct hd_bytes remarks = hd_get_block(&in);
    if (reply->outcome != HD_OUTCOME_DONE || in.failed || info_bytes.size != sizeof info ||
        key_bytes.size != sizeof key)
        return HD_LOG_FAILURE(&out->text, CL_BUILD_PROGRAM_FAILURE, "%s", reply->log);
    memcpy(&info, info_bytes.data, sizeof info);
    memcpy(&key, key_bytes.data, sizeof key);
    const uint16_t *group = key.group_size;
    *out = (struct hd_explanation){
        .dimensions = key.dimensions,
        .group = {group[0], group[1], group[2]},
        .lanes = info.lanes,
        .parts = info.parts,
        .ignores_groups = info.ignores_groups,
        .text = calloc(remarks.size + 1, 1),
        .size = remarks.size,
    };
    if (!out->text)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(out->text, remarks.data, remarks.size);
    return CL_SUCCESS;
}

cl_int hd_module_explain(struct hd_module *module, size_t kernel, struct hd_explanation *out)
{
    struct hd_variant_key key;
    memset(&key, 0, sizeof key);
    key.assumptions =
        HD_ASSUME_SMALL | HD_ASSUME_DISJOINT | HD_ASSUME_SHORT_RANGE | HD_ASSUME_NO_OFFSET;
    key.dimensions = (uint8_t)out->dimensions;
    for (int d = 0; d < 3; d++)
        key.group_size[d] = (uint16_t)out->group[d];

    struct hd_reply reply = {0};
    cl_int code = hd_variants_ask(module, HD_DO_EXPLAIN, module->kernels[kernel].info.name, &key,
                                  &reply, &out->text);
    if (code == CL_SUCCESS) {
        free(out->text);
        out->text = NULL;
        code = read_explanation(&reply, out);
    }
    free(reply.storage);
    return code;
}
