/* What the twin and a GPU answer to a case, and how a difference between them is shown. */
#ifndef VERIFY_ANSWERS_H
#define VERIFY_ANSWERS_H

#include "cli/message.h"
#include "verify/case.h"

/* Each writes `results` values for each row: floats as their bits, or integers. */
texsurf_status verify_ask_twin(const verify_case *test, uint32_t *values, texsurf_error *err);
texsurf_status verify_ask_gpu(texsurf_context *context, const verify_case *test, uint32_t *values,
                              texsurf_error *err);

/* Describe the case on standard output, then how the twin comes by the value at `index`. */
cli_status verify_explain(const verify_case *test, size_t index, uint32_t gpu, uint32_t twin);

/*
 * With anisotropy, the order in which floats are added is not wholly known. Tells whether the case
 * adds floats, and no value is further off than that explains: a thousandth of the case's largest.
 */
bool verify_is_within_known_limit(const verify_case *test, const uint32_t *gpu,
                                  const uint32_t *twin);

#endif
