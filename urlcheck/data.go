package urlcheck

import "strings"

const dataPrefix = "data:"

// Data describes the content of a data: URL, as
// https://fetch.spec.whatwg.org/#data-urls reads it.
type Data struct {
	// MediaType is in lower case and has no parameters. It is "text/plain"
	// where the URL gives no valid type.
	MediaType string
	// Charset is the charset parameter as written, if there is one.
	Charset string
	// Base64 reports whether Body is in base64.
	Base64 bool
	// Body is all between the first comma and any fragment, still encoded.
	Body string
}

// Data returns the content of a data: URL. It reports false for any other
// scheme, and for a data: URL without a comma, which no browser loads.
func (u URL) Data() (Data, bool) {
	if u.Scheme() != "data" {
		return Data{}, false
	}
	header, body, ok := strings.Cut(u.s[len(dataPrefix):u.queryEnd], ",")
	if !ok {
		return Data{}, false
	}
	d := readDataHeader(header)
	d.Body = body
	return d, true
}

// Size returns the number of bytes that Body decodes to. It does not check
// that base64 is well formed.
func (d Data) Size() int {
	n := len(d.Body)
	for rest := d.Body; ; {
		i := strings.IndexByte(rest, '%')
		if i < 0 {
			break
		}
		c, width := decodeAt(rest, i)
		n -= width - 1
		if d.Base64 && (c == '=' || isSpace(c)) {
			n--
		}
		rest = rest[i+width:]
	}
	if !d.Base64 {
		return n
	}
	n -= strings.Count(d.Body, "=")
	return n/4*3 + n%4*3/4
}

// readDataHeader reads what stands between "data:" and the comma. Browsers
// decode no escapes there.
func readDataHeader(header string) Data {
	var d Data
	header = strings.Trim(header, " ")
	if i := strings.LastIndexByte(header, ';'); i >= 0 && equalFold(strings.TrimLeft(header[i+1:], " "), "base64") {
		header, d.Base64 = header[:i], true
	}
	mediaType, params, _ := strings.Cut(header, ";")
	mediaType = strings.TrimRight(mediaType, " ")
	d.MediaType = "text/plain"
	if isMediaType(mediaType) {
		d.MediaType = strings.ToLower(mediaType)
	} else if mediaType != "" {
		return d
	}
	for params != "" && d.Charset == "" {
		var name, value string
		if name, value, params = cutParameter(params); equalFold(name, "charset") {
			d.Charset = value
		}
	}
	return d
}

// equalFold compares s with an ASCII word, folding only ASCII case.
func equalFold(s, word string) bool { return len(s) == len(word) && strings.EqualFold(s, word) }

// cutParameter reads the first of the parameters of a media type.
func cutParameter(s string) (name, value, rest string) {
	s = strings.TrimLeft(s, " ")
	param, rest, _ := strings.Cut(s, ";")
	name, value, _ = strings.Cut(param, "=")
	if !strings.HasPrefix(value, `"`) {
		return name, strings.TrimRight(value, " "), rest
	}
	s = s[len(name)+len(`="`):]
	i := 0
	for ; i < len(s) && s[i] != '"'; i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
	}
	_, rest, _ = strings.Cut(s[i:], ";")
	return name, s[:i], rest
}

func isMediaType(s string) bool {
	kind, subtype, _ := strings.Cut(s, "/")
	return isToken(kind) && isToken(subtype)
}

func isToken(s string) bool {
	for i := range len(s) {
		if !unreserved.has(s[i]) && strings.IndexByte("!#$%&'*+^`|", s[i]) < 0 {
			return false
		}
	}
	return s != ""
}

// cutDataHeader splits a prepared data: URL at the comma that ends its header.
func cutDataHeader(s string) (header, rest string, ok bool) {
	header, rest, ok = strings.Cut(s[len(dataPrefix):], ",")
	return header, rest, ok && !strings.Contains(header, "#")
}

// sameDataHeader refuses a data: URL that means something else once encoded:
// "; base64" is base64, and ";%20base64" is not.
func sameDataHeader(source, encoded string) *Error {
	before, _, ok := cutDataHeader(source)
	after, _, _ := cutDataHeader(encoded)
	if ok && before != after && readDataHeader(dropBreaks(before)) != readDataHeader(after) {
		return &Error{BadDataType, URL{s: after}.FirstChange(before) + len(dataPrefix)}
	}
	return nil
}

// CompactData prepares a raw data: URL for [Parse] by removing what browsers
// ignore in it and RFC 3986 forbids: the whitespace of wrapped base64, plain
// or percent-encoded, and spaces and quotes in the media type. Any other
// value is returned as it is. Nothing is allocated for a valid URL.
func CompactData(raw string) string {
	if strings.HasPrefix(raw, "http") || Scheme(raw) != "data" {
		return raw
	}
	s := prepare(raw)
	header, rest, ok := cutDataHeader(s)
	if !ok {
		return raw
	}
	d := readDataHeader(dropBreaks(header))
	start := len(s) - len(rest)
	e := editor{src: s}
	if strings.ContainsAny(header, "\t\n\r \"") {
		compact := strings.ReplaceAll(strings.ReplaceAll(dropBreaks(header), " ", ""), `"`, "")
		if readDataHeader(compact) == d {
			e.replace(len(dataPrefix), start-1, compact)
		}
	}
	if body, _, _ := strings.Cut(rest, "#"); d.Base64 {
		cutSpace(&e, start, start+len(body))
	}
	return e.finish()
}

// cutSpace removes whitespace, plain or encoded, from the base64 at
// e.src[i:end]. It stops at a stray %, where removal could complete an escape
// and the base64 is broken anyway.
func cutSpace(e *editor, i, end int) {
	s := e.src[:end]
	for i = inQuery.skip(s, i); i < end; i = inQuery.skip(s, i) {
		c, width := decodeAt(s, i)
		if c == '%' {
			return
		}
		if isSpace(c) {
			e.cut(i, i+width)
		}
		i += width
	}
}
