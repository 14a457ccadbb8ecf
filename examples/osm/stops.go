package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file reads a CSV file of stops.

// A stop is one row of it.
type stop struct {
	name string
	at   position
	line int
}

// columns says which fields of a row hold what.
type columns struct{ name, lat, lon, count int }

// These are the titles that a column may have, in any case.
var (
	nameTitles = []string{"name", "stop", "stop_name", "id"}
	latTitles  = []string{"lat", "latitude", "stop_lat"}
	lonTitles  = []string{"lon", "lng", "long", "longitude", "stop_lon"}
)

func openStops(name string) ([]stop, error) {
	encoded, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(encoded))
	if err != nil {
		return nil, err
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	// A spreadsheet parts its fields with whichever suits its language.
	for _, separator := range ",;\t" {
		rows := csv.NewReader(strings.NewReader(text))
		rows.Comma = separator
		rows.FieldsPerRecord = -1
		rows.TrimLeadingSpace = separator != '\t'
		if header, found := findHeader(rows); found {
			return readStops(rows, header)
		}
	}
	return nil, errors.New("no line is a header with the columns name, lat and lon")
}

// findHeader passes over any title above it.
func findHeader(rows *csv.Reader) (header columns, found bool) {
	for {
		row, err := rows.Read()
		if err == io.EOF {
			return columns{}, false
		}
		header = columns{columnOf(row, nameTitles), columnOf(row, latTitles), columnOf(row, lonTitles), len(row)}
		if min(header.name, header.lat, header.lon) >= 0 {
			return header, true
		}
	}
}

// columnOf returns the index of the first title that a row has, or -1.
func columnOf(row, titles []string) int {
	for _, title := range titles {
		i := slices.IndexFunc(row, func(field string) bool { return strings.EqualFold(strings.TrimSpace(field), title) })
		if i >= 0 {
			return i
		}
	}
	return -1
}

func readStops(rows *csv.Reader, header columns) ([]stop, error) {
	var stops []stop
	for {
		row, err := rows.Read()
		switch {
		case err == io.EOF && len(stops) == 0:
			return nil, errors.New("there are no stops under the header")
		case err == io.EOF:
			return stops, nil
		case err != nil:
			return nil, err
		case isBlank(row):
			continue
		}
		line, _ := rows.FieldPos(0)
		s, err := parseStop(row, header)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		s.line = line
		stops = append(stops, s)
	}
}

func isBlank(fields []string) bool { return strings.TrimSpace(strings.Join(fields, "")) == "" }

func parseStop(row []string, header columns) (stop, error) {
	if len(row) <= max(header.name, header.lat, header.lon) || len(row) > header.count && !isBlank(row[header.count:]) {
		return stop{}, fmt.Errorf("it has %d fields, and the header has %d", len(row), header.count)
	}
	name := strings.TrimSpace(row[header.name])
	if name == "" {
		return stop{}, errors.New("the stop has no name")
	}
	// Degrees never reach a thousand, so a comma in them is a decimal one.
	lat := strings.Replace(row[header.lat], ",", ".", 1)
	lon := strings.Replace(row[header.lon], ",", ".", 1)
	at, err := parsePosition(lat + "," + lon)
	if err != nil {
		return stop{}, fmt.Errorf("%q is at %q, %q: %w", name, row[header.lat], row[header.lon], err)
	}
	return stop{name: name, at: at}, nil
}
