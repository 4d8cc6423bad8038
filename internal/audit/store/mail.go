package store

import (
	"errors"

	"github.com/htmlsieve/htmlsieve/internal/message"
)

var errMailFix = errors.New("mail is never fixed, as that would break its signatures: audit it without --fix, and clean each message when it is shown")

// mailbox is the layout whose rows are messages.
type mailbox struct{}

func (mailbox) split(data []byte, atEOF bool) int { return message.Split(data, atEOF) }

func (mailbox) parse(r *Row) (key []string) { return []string{loadMessage(r, string(r.raw))} }

func (mailbox) restate(cell string) (data, fitted string) { return cell, cell }

func (mailbox) finish() error { return nil }

// loadMessage adds a record for each HTML part, and returns the Message-ID.
func loadMessage(r *Row, data string) (id string) {
	m, err := message.Parse(data)
	if err != nil {
		r.Err = err
		return ""
	}
	for _, p := range m.HTML() {
		record := Record{Part: p.Name, Data: p.Data, Err: p.Err, syntax: locked{errMailFix}}
		if p.Err == nil {
			record.Encoding, record.Err = p.Encoding()
		}
		r.Records = append(r.Records, record)
	}
	if len(r.Records) == 0 {
		r.Records = append(r.Records, Record{Null: true})
	}
	return m.ID
}
