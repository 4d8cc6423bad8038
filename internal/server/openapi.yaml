openapi: 3.1.0
info:
  title: htmlsieve
  version: "1"
  description: Clean and lint untrusted HTML. The body of a request is the HTML itself.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
security: []
paths:
  /v1/clean:
    post:
      operationId: clean
      summary: Return the safe form of HTML
      parameters:
        - $ref: "#/components/parameters/policy"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/escape"
        - $ref: "#/components/parameters/paint-contained"
        - $ref: "#/components/parameters/base"
        - $ref: "#/components/parameters/id-prefix"
        - $ref: "#/components/parameters/excerpt"
      requestBody:
        $ref: "#/components/requestBodies/HTML"
      responses:
        "200":
          description: The cleaned HTML, in UTF-8.
          headers:
            Excerpt-Cut: {$ref: "#/components/headers/Excerpt-Cut"}
          content:
            text/html:
              schema: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "408": {$ref: "#/components/responses/Timeout"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Unsupported"}
        "422": {$ref: "#/components/responses/OverLimit"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/text:
    post:
      operationId: text
      summary: Return what a reader would see, as plain text
      parameters:
        - $ref: "#/components/parameters/policy"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/escape"
        - $ref: "#/components/parameters/base"
        - $ref: "#/components/parameters/id-prefix"
        - $ref: "#/components/parameters/excerpt"
        - name: annotate
          in: query
          description: Add link targets, alt text and quote marks, as the text part of a mail has them.
          schema: {type: boolean, default: false}
      requestBody:
        $ref: "#/components/requestBodies/HTML"
      responses:
        "200":
          description: Text in UTF-8. It is not HTML, and must be escaped like any other text.
          headers:
            Excerpt-Cut: {$ref: "#/components/headers/Excerpt-Cut"}
          content:
            text/plain:
              schema: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "408": {$ref: "#/components/responses/Timeout"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Unsupported"}
        "422": {$ref: "#/components/responses/OverLimit"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/lint:
    post:
      operationId: lint
      summary: Return the safe form of HTML, and what was changed, where and why
      parameters:
        - $ref: "#/components/parameters/policy"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/escape"
        - $ref: "#/components/parameters/paint-contained"
        - $ref: "#/components/parameters/base"
        - $ref: "#/components/parameters/id-prefix"
        - $ref: "#/components/parameters/excerpt"
        - name: diff
          in: query
          description: Add the edits that turn the input into the output.
          schema: {type: boolean, default: false}
      requestBody:
        $ref: "#/components/requestBodies/HTML"
      responses:
        "200":
          description: The report, with or without findings.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Report"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "408": {$ref: "#/components/responses/Timeout"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Unsupported"}
        "422": {$ref: "#/components/responses/OverLimit"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/policies:
    get:
      operationId: policies
      summary: List the policies
      responses:
        "200":
          description: The names that the policy parameter takes.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Policies"}
  /healthz:
    get:
      operationId: health
      summary: Check that the service is up
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
components:
  parameters:
    policy:
      name: policy
      in: query
      description: A preset (strict, basic, ugc, rich, email) or a policy loaded at start. The default is the first --policy, or ugc.
      schema: {type: string}
    context:
      name: context
      in: query
      description: The element that the HTML goes into, such as tbody for table rows. The default is div.
      schema: {type: string}
    document:
      name: document
      in: query
      description: Treat the input as a whole page or mail. It excludes context.
      schema: {type: boolean, default: false}
    escape:
      name: escape
      in: query
      description: Show markup that is not allowed as text, and do not remove it.
      schema: {type: boolean, default: false}
    paint-contained:
      name: paint-contained
      in: query
      description: The page's own container has paint containment, so write no box for that.
      schema: {type: boolean, default: false}
    base:
      name: base
      in: query
      description: The absolute URL, with no user name, that relative ones are resolved against.
      schema: {type: string}
    id-prefix:
      name: id-prefix
      in: query
      description: What goes before each id. The default is the policy's.
      schema: {type: string}
    excerpt:
      name: excerpt
      in: query
      description: Keep at most this many visible characters, and end with an ellipsis.
      schema: {type: integer, minimum: 0}
  headers:
    Excerpt-Cut:
      description: Present if the excerpt left something out.
      schema: {type: boolean}
  requestBodies:
    HTML:
      description: Its encoding is that of a BOM, else the charset of Content-Type, else UTF-8 or what the page declares.
      content:
        text/html:
          schema: {type: string}
          example: <b onclick="go()">Hello
  responses:
    BadRequest:
      description: bad_query, unknown_policy or bad_body.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Timeout:
      description: timeout. The body came too slowly.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    TooLarge:
      description: limit_exceeded for the input limit, or too_costly.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Unsupported:
      description: unsupported_media_type or unknown_encoding.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    OverLimit:
      description: limit_exceeded for any other limit.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
    Busy:
      description: busy. The same request can succeed later.
      headers:
        Retry-After:
          description: Seconds to wait.
          schema: {type: integer}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Refusal"}
  schemas:
    Report:
      type: object
      required: [version, html, findings, omitted]
      properties:
        version: {type: integer, const: 1}
        html: {type: string, description: What /v1/clean returns.}
        findings:
          type: array
          items: {$ref: "#/components/schemas/Finding"}
        cut: {type: boolean, description: Present if the excerpt left something out.}
        omitted: {type: integer, description: The number of findings past the first thousand. None is more severe than any listed.}
        diff:
          type: array
          description: Present whenever it was asked for.
          items: {$ref: "#/components/schemas/Edit"}
    Finding:
      type: object
      description: Its strings may quote the input, and must be escaped for wherever they are shown.
      required: [rule, severity, start, end, line, column, endLine, endColumn, message, action]
      properties:
        rule: {type: string}
        severity: {type: string, enum: [info, warning, error]}
        start: {type: integer, description: A byte offset in the input as UTF-8. A BOM counts.}
        end: {type: integer}
        line: {type: integer, minimum: 1}
        column: {type: integer, minimum: 1, description: Counts code points.}
        endLine: {type: integer, minimum: 1}
        endColumn: {type: integer, minimum: 1}
        message: {type: string}
        detail: {type: string}
        action: {type: string}
        element: {type: string}
        attribute: {type: string}
        host: {type: string}
    Edit:
      type: object
      required: [op, text]
      properties:
        op: {type: string, enum: [equal, delete, insert]}
        text: {type: string}
    Policies:
      type: object
      required: [default, policies]
      properties:
        default: {type: string}
        policies:
          type: array
          items: {type: string}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, const: ok}
    Refusal:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              type: string
              enum:
                - bad_query
                - unknown_policy
                - bad_body
                - not_found
                - method_not_allowed
                - timeout
                - limit_exceeded
                - too_costly
                - unsupported_media_type
                - unknown_encoding
                - busy
            message: {type: string}
            limit: {type: string, enum: [input, depth, nodes, attributes, reconstruction, output]}
            value: {type: integer, description: The limit in force.}
            line: {type: integer, minimum: 1}
            column: {type: integer, minimum: 1}
        findings:
          type: array
          description: From /v1/lint, those made before the limit was broken, and the limit's own.
          items: {$ref: "#/components/schemas/Finding"}
