// One HTTP request, and the ways to answer it.
#pragma once

#include <jansson.h>
#include <microhttpd.h>

#include "clients/ctl/connection.h"
#include "protocol/osc/endpoint.h"

typedef struct {
    const Target *target;
    Endpoint listen;
    const char *scene; // the file that Save writes, or NULL
} Site;

typedef struct {
    const Site *site;
    struct MHD_Connection *http;
    const char *path;
    const GString *body;
    Connection **link; // to the server; it lasts as long as the HTTP connection, or is NULL
} Call;

typedef enum MHD_Result Outcome;

const char *call_header(const Call *call, const char *name);

// The link, opened if need be.
Connection *call_connect(const Call *call, GError **error);

// These take the response or the JSON, and add the headers that every answer has.
Outcome answer(const Call *call, unsigned status, const char *type, struct MHD_Response *response);
Outcome answer_json(const Call *call, json_t *json);
Outcome answer_text(const Call *call, unsigned status, const char *text);
Outcome answer_wrong_method(const Call *call, const char *allowed);

// Says that the server cannot be reached, and drops the link.
Outcome answer_unreachable(const Call *call, const GError *error);
