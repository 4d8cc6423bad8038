package server

import (
	"embed"
	"fmt"
	"html"
	"net/http"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed openapi.yaml web
var files embed.FS

// playgroundCSP lets the playground load its own files and nothing else. The
// preview inherits it, which is why it allows inline styles and data: images.
const playgroundCSP = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

type route struct {
	method string
	serve  func(*exchange) answer
}

func (s *Server) newRoutes() map[string]route {
	post := func(v verb) route {
		return route{http.MethodPost, func(x *exchange) answer {
			a, refused := s.work(x, v)
			if refused != nil {
				return refused.answer()
			}
			return a
		}}
	}
	return map[string]route{
		clean.path(): post(clean),
		text.path():  post(text),
		lint.path():  post(lint),
		"/v1/policies": fixed(jsonType, "", func() string {
			return toJSON(map[string]any{"default": s.catalog.names[0], "policies": s.catalog.names})
		}),
		"/healthz":      fixed(jsonType, "", func() string { return toJSON(map[string]string{"status": "ok"}) }),
		"/openapi.yaml": fixed("application/yaml", "", embedded("openapi.yaml")),
		"/openapi.json": fixed(jsonType, "", func() string {
			var description any
			if err := yaml.Unmarshal(must(files.ReadFile("openapi.yaml")), &description); err != nil {
				panic(err) // The file is ours.
			}
			return toJSON(description)
		}),
		"/":               fixed(htmlType, playgroundCSP, s.playground),
		"/playground.css": fixed("text/css; charset=utf-8", "", embedded("web/playground.css")),
		"/playground.js":  script("playground.js"),
		"/dom.js":         script("dom.js"),
		"/findings.js":    script("findings.js"),
		"/preview.js":     script("preview.js"),
	}
}

// playground returns the page with its menu of policies, which so needs no request that could fail.
func (s *Server) playground() string {
	var options strings.Builder
	for _, name := range s.catalog.names {
		fmt.Fprintf(&options, `<option value="%[1]s">%[1]s</option>`, html.EscapeString(name))
	}
	return strings.Replace(embedded("web/index.html")(), "<!-- policies -->", options.String(), 1)
}

func script(name string) route {
	return fixed("text/javascript; charset=utf-8", "", embedded("web/"+name))
}

// fixed returns a route whose answer never changes.
func fixed(contentType, csp string, body func() string) route {
	body = sync.OnceValue(body)
	return route{http.MethodGet, func(*exchange) answer {
		a := success(contentType, body())
		a.csp = csp
		return a
	}}
}

func embedded(name string) func() string {
	return func() string { return string(must(files.ReadFile(name))) }
}

// must is for what depends only on the embedded files, which tests fetch.
func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}

func (s *Server) dispatch(x *exchange) answer {
	route, ok := s.routes[x.r.URL.Path]
	if !ok {
		return refuse(http.StatusNotFound, "not_found", "no such path: POST to /v1/clean, /v1/text or /v1/lint").answer()
	}
	x.route = x.r.URL.Path
	if method := x.r.Method; method != route.method && (method != http.MethodHead || route.method != http.MethodGet) {
		x.w.Header().Set("Allow", route.method)
		return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "%s takes %s", x.route, route.method).answer()
	}
	return route.serve(x)
}
