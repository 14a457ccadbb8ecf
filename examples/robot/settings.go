package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// settings are what a map's YAML file says.
type settings struct {
	frame
	image          string
	mode           string // trinary, scale or raw
	negate         bool
	freeThresh     float64
	occupiedThresh float64
}

// These are the booleans of YAML 1.1, which ROS reads, and its own 0 and 1.
var (
	wordsForFalse = []string{"0", "false", "no", "n", "off"}
	wordsForTrue  = []string{"1", "true", "yes", "y", "on"}
)

func parseSettings(data []byte) (settings, error) {
	k, err := parseKeys(data)
	if err != nil {
		return settings{}, err
	}
	var s settings
	s.image = k.text("image", "the name of a file")
	s.resolution = k.resolution()
	s.origin, s.yaw = k.origin()
	s.mode = k.choice("mode", "trinary", "scale", "raw")
	s.negate = slices.Contains(wordsForTrue, k.choice("negate", slices.Concat(wordsForFalse, wordsForTrue)...))
	// A threshold that the mode does not use may be left out.
	if s.mode != "raw" {
		s.freeThresh = k.threshold("free_thresh")
	}
	if s.mode == "scale" || s.mode == "trinary" && k.has("occupied_thresh") {
		s.occupiedThresh = k.threshold("occupied_thresh")
		if k.err == nil && s.freeThresh > s.occupiedThresh {
			return settings{}, fmt.Errorf("free_thresh is %v, above the occupied_thresh of %v", s.freeThresh, s.occupiedThresh)
		}
	}
	return s, k.err
}

// keys reads the values of a file's top-level keys, and keeps the first error.
type keys struct {
	values map[string]yaml.Node // by key, in lower case
	err    error
}

func parseKeys(data []byte) (*keys, error) {
	var written map[string]yaml.Node
	if err := yaml.Unmarshal(data, &written); err != nil {
		return nil, fmt.Errorf("want a map's YAML file, with keys such as image and resolution: %w", err)
	}
	k := &keys{values: map[string]yaml.Node{}}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		lower := strings.ToLower(key)
		if k.has(lower) {
			return nil, fmt.Errorf("%s is given twice", lower)
		}
		k.values[lower] = written[key]
	}
	return k, nil
}

func (k *keys) has(key string) bool {
	_, found := k.values[key]
	return found
}

// refuse records that key is missing, or that its value is not what is wanted.
func (k *keys) refuse(key, want string) {
	node := k.values[key]
	switch {
	case k.err != nil:
	case !k.has(key):
		k.err = fmt.Errorf("%s is missing; want %s", key, want)
	case node.Kind == yaml.ScalarNode:
		k.err = fmt.Errorf("line %d: %s is %q; want %s", node.Line, key, node.Value, want)
	default:
		k.err = fmt.Errorf("line %d: %s must be %s", node.Line, key, want)
	}
}

// text returns a value as it is written, so a number reads with or without quotes.
func (k *keys) text(key, want string) string {
	var text string
	node := k.values[key]
	if err := node.Decode(&text); err != nil || text == "" {
		k.refuse(key, want)
	}
	return text
}

// choice returns which of words a key has. A missing key has the first.
func (k *keys) choice(key string, words ...string) string {
	if !k.has(key) {
		return words[0]
	}
	want := "one of " + strings.Join(words, ", ")
	word := strings.ToLower(k.text(key, want))
	if !slices.Contains(words, word) {
		k.refuse(key, want)
	}
	return word
}

func (k *keys) resolution() float64 {
	const want = "the side of a cell in metres, above 0"
	side, ok := parseNumber(k.text("resolution", want))
	if !ok || side <= 0 {
		k.refuse("resolution", want)
	}
	return side
}

func (k *keys) threshold(key string) float64 {
	const want = "a number from 0 to 1"
	occupancy, ok := parseNumber(k.text(key, want))
	if !ok || occupancy < 0 || occupancy > 1 {
		k.refuse(key, want)
	}
	return occupancy
}

func (k *keys) origin() (corner position, yaw float64) {
	const want = "[x, y, yaw], in metres and radians"
	var items []yaml.Node
	node := k.values["origin"]
	if err := node.Decode(&items); err != nil || len(items) != 3 {
		k.refuse("origin", want)
		return position{}, 0
	}
	var numbers []float64
	for i, item := range items {
		var text string
		err := item.Decode(&text)
		// map_saver writes a yaw of nan or -nan for a map that has no orientation.
		if i == 2 && strings.HasPrefix(strings.ToLower(strings.TrimLeft(text, "+-.")), "nan") {
			text = "0"
		}
		number, ok := parseNumber(text)
		if err != nil || !ok {
			k.refuse("origin", want)
		}
		numbers = append(numbers, number)
	}
	return position{numbers[0], numbers[1]}, numbers[2]
}

// parseNumber reads a finite number.
func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
