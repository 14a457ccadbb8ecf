package scene

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"strings"

	"github.com/astar/astar"
)

// A link is "2.BODY.CHECKSUM". The body is a linked as JSON, deflated, in URL-safe
// base64. The checksum is the CRC-32 of the text before the second dot.
//
// A link of the first version is a body alone. It has no dot, so a later link with one
// letter changed, which keeps at least one, is never taken for it.
const linkVersion = "2"

// longestLink is well within what browsers take as an address.
const longestLink = 500_000

type linked struct {
	Rows        []string
	Start, Goal astar.Point
	Settings    Settings
}

const errDamagedLink = message("This link is damaged: part of it is changed or missing. Copy the whole of it again.")

// currentLink returns the link to the state, or "" if that would be too long.
func (s *Scene) currentLink() string {
	if s.link == "" {
		s.link = sealed(pack(s.state))
	}
	if len(s.link) > longestLink {
		return ""
	}
	return s.link
}

func (s *Scene) copyLink() error {
	link := s.currentLink()
	if link == "" {
		return message("This map has too much detail to fit in a link.")
	}
	s.copied = "#" + link
	return nil
}

func sealed(body string) string {
	text := linkVersion + "." + body
	return fmt.Sprintf("%s.%08x", text, crc32.ChecksumIEEE([]byte(text)))
}

func pack(current state) string {
	content := linked{Start: current.start, Goal: current.goal, Settings: current.settings}
	for _, row := range current.rows {
		content.Rows = append(content.Rows, string(row))
	}
	// None of this can fail, as it writes plain data to memory.
	var packed bytes.Buffer
	deflater, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_ = json.NewEncoder(deflater).Encode(content)
	_ = deflater.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func (s *Scene) follow(link string) error {
	body := link
	parts := strings.Split(link, ".")
	if len(parts) > 1 {
		body = parts[1]
		if link != sealed(body) {
			return errDamagedLink
		}
	}
	content, err := unpack(body)
	if err != nil || !content.isMap() {
		return errDamagedLink
	}
	next := state{start: content.Start, goal: content.Goal, settings: content.Settings}
	for _, row := range content.Rows {
		next.rows = append(next.rows, []byte(row))
	}
	if err := s.adopt(next); err != nil {
		return message(fmt.Sprintf("This link cannot be opened. %v", err))
	}
	return nil
}

func unpack(body string) (linked, error) {
	packed, err := base64.RawURLEncoding.DecodeString(body)
	if err != nil {
		return linked{}, err
	}
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), 2*mostCells))
	if err != nil {
		return linked{}, err
	}
	// A link of the first version lacks some settings, and may have 0 for 1.
	content := linked{Start: nowhere, Goal: nowhere, Settings: defaultSettings}
	err = json.Unmarshal(text, &content)
	if content.Settings.Weight == 0 {
		content.Settings.Weight = 1
	}
	if content.Settings.Size == 0 {
		content.Settings.Size = 1
	}
	return content, err
}

// isMap reports whether the rows are a rectangle of known letters with both ends in it.
func (l linked) isMap() bool {
	if len(l.Rows) == 0 {
		return false
	}
	bounds := image.Rect(0, 0, len(l.Rows[0]), len(l.Rows))
	for _, row := range l.Rows {
		if len(row) != bounds.Dx() {
			return false
		}
		for _, letter := range []byte(row) {
			if grounds[letter].cost == 0 {
				return false
			}
		}
	}
	return !tooLarge(bounds.Dx(), bounds.Dy()) && l.Start.In(bounds) && l.Goal.In(bounds)
}
