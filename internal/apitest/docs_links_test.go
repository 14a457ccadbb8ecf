package apitest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
)

const repository = "https://github.com/astar/astar/blob/main/"

// pkg.go.dev drops the fragment of a relative link to another file.
func TestLinksWithAFragmentInTheREADMEAreAbsolute(t *testing.T) {
	t.Parallel()
	for _, link := range localLink.FindAllStringSubmatch(string(must(os.ReadFile(root+"README.md"))), -1) {
		if link[1] != "" && link[2] != "" {
			t.Errorf("%s should begin with %s", link[0], repository)
		}
	}
}

// docPages returns the paths of the README and of every page in docs/.
func docPages() []string {
	return append(must(filepath.Glob(root+"docs/*.md")), root+"README.md")
}

func TestLinksInTheDocs(t *testing.T) {
	t.Parallel()
	anchor := strings.NewReplacer(" ", "-", ":", "", ",", "")
	for _, page := range docPages() {
		prose := goBlock.ReplaceAllString(string(must(os.ReadFile(page))), "")
		prose = strings.ReplaceAll(prose, repository, "")
		for _, link := range localLink.FindAllStringSubmatch(prose, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			isTarget := func(title []string) bool { return anchor.Replace(strings.ToLower(title[1])) == link[2] }
			if err != nil || link[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(text), -1), isTarget) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}
