package message

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-message"
)

// encoded is an entity's content as it was sent.
type encoded struct{ data, transfer, mediaType string }

func readContent(c description, r io.Reader) (encoded, error) {
	var data strings.Builder
	if _, err := io.Copy(&data, r); err != nil {
		return encoded{}, fmt.Errorf("the message is damaged: %w", err)
	}
	return encoded{data.String(), c.transfer, c.mediaType}, nil
}

func decodeTransfer(name string, r io.Reader) (io.Reader, error) {
	var h message.Header
	if !slices.Contains([]string{"7-bit", "8-bit", "7bits", "8bits", "none"}, name) { // misspelt names of no encoding
		h.Set("Content-Transfer-Encoding", name)
	}
	entity, err := message.New(h, r)
	if err != nil {
		return nil, fmt.Errorf("the transfer encoding %.40q is unknown", name)
	}
	return entity.Body, nil
}

func (e encoded) decode() (string, error) {
	switch e.transfer {
	case "quoted-printable":
		e.data = repairQuotedPrintable(e.data)
	case "base64":
		e.data = strings.TrimRight(e.data, "= \t\r\n")
		digits := len(e.data)
		for _, space := range []string{" ", "\t", "\r", "\n"} {
			digits -= strings.Count(e.data, space)
		}
		e.data += "==="[:-digits&3] // senders get the padding wrong
	}
	r, err := decodeTransfer(e.transfer, strings.NewReader(e.data))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if _, err := io.Copy(&out, r); err != nil {
		return "", fmt.Errorf("the content is not valid %s: %w", e.transfer, err)
	}
	return out.String(), nil
}

// repairQuotedPrintable breaks long lines and quotes control characters. Mail has both, and the decoder takes neither.
func repairQuotedPrintable(data string) string {
	const longLine, hex = 1000, "0123456789ABCDEF"
	out := make([]byte, 0, len(data)+len(data)/longLine*2+1)
	column := 0
	for i := range len(data) {
		c := data[i]
		if c == '\n' {
			column = 0
		} else if column++; column > longLine && (c == '=' || data[i-1] != '=' && data[i-2] != '=') {
			out, column = append(out, "=\n"...), 0
		}
		if c < ' ' && c != '\t' && c != '\r' && c != '\n' || c == 0x7f {
			out = append(out, '=', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	if strings.HasSuffix(data, "=") { // a soft break, whose line end went with the boundary
		out = append(out, '\n')
	}
	return string(out)
}
