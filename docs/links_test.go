// Package docs holds the test of the manual's links.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
	mention     = regexp.MustCompile(`docs/[\w-]+\.md(#[\w-]+)?`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// prose is a page without its code blocks, whose comments look like headings.
func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(read(t, page), "")
}

// anchors spells a page's headings as GitHub does.
func anchors(t *testing.T, page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}

// checkTarget takes a path from the repository's root, perhaps with an anchor.
func checkTarget(t *testing.T, from, target string) {
	t.Helper()
	name, anchor, _ := strings.Cut(target, "#")
	_, err := fs.Stat(repository, name)
	switch {
	case err != nil:
		t.Errorf("%s refers to %s, which does not exist", from, name)
	case anchor != "" && !slices.Contains(anchors(t, name), anchor):
		t.Errorf("%s refers to #%s, but %s has only %v", from, anchor, name, anchors(t, name))
	}
}

func pages(t *testing.T) []string {
	names, err := fs.Glob(repository, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("there are no pages: %v", err)
	}
	return names
}

func TestEachLinkLeadsSomewhere(t *testing.T) {
	for _, page := range append(pages(t), "README.md", "terraform/README.md") {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			switch target := match[1]; {
			case strings.Contains(target, "://"):
			case strings.HasPrefix(target, "#"):
				checkTarget(t, page, page+target)
			default:
				checkTarget(t, page, path.Join(path.Dir(page), target))
			}
		}
	}
}

func TestTheReadmeLinksToEachPage(t *testing.T) {
	readme := prose(t, "README.md")
	for _, page := range pages(t) {
		if !strings.Contains(readme, "]("+page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestEachPageThatTheSourceNamesExists(t *testing.T) {
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case slices.Contains([]string{".go", ".tf", ".mk", ".sh", ".md"}, path.Ext(name)):
			for _, target := range mention.FindAllString(read(t, name), -1) {
				checkTarget(t, name, target)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
