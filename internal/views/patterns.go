package views

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

// listingLife is how long one listing of a pattern's images serves all the workloads of a pass.
const listingLife = 30 * time.Second

// listing is the images that match a pattern, of all architectures, oldest first.
type listing struct {
	read   time.Time
	images []fleet.Image
	err    error
}

// readPattern gives an image pattern the value that an SSM alias would have: the id of its newest image.
// One that matches Windows and Linux images side by side is two aliases.
func (s *Session) readPattern(ctx context.Context, alias string, pattern fleet.ImagePattern) {
	found := s.list(ctx, pattern)
	var linux, windows []string
	for _, image := range found.images {
		if image.Architecture == pattern.Architecture && image.Windows {
			windows = append(windows, image.ID)
		} else if image.Architecture == pattern.Architecture {
			linux = append(linux, image.ID)
		}
	}
	if _, split := s.histories[windowsOnly(pattern)]; !split && len(linux) == 0 {
		linux, windows = windows, nil
	}
	for name, offered := range map[string][]string{alias: linux, windowsOnly(pattern): windows} {
		delete(s.values, name)
		delete(s.valueFaults, name)
		if s.offered[name] = offered; found.err != nil {
			s.valueFaults[name] = cloud.FaultOf(found.err)
		} else if len(offered) > 0 {
			s.values[name] = offered[len(offered)-1]
		}
	}
}

func windowsOnly(pattern fleet.ImagePattern) string {
	pattern.Architecture += "-windows"
	return pattern.String()
}

// aliasOf is the image reference's alias, or the part of it for Windows where a pattern has been split.
func (s *Session) aliasOf(ref fleet.ImageRef) string {
	pattern, isPattern := fleet.ParseImagePattern(ref.Alias)
	if !isPattern || !ref.Windows {
		return ref.Alias
	}
	part := windowsOnly(pattern)
	if _, split := s.histories[part]; split || s.values[part] != "" {
		return part
	}
	return ref.Alias
}

func (s *Session) list(ctx context.Context, pattern fleet.ImagePattern) listing {
	pattern.Architecture = ""
	name, now := pattern.String(), s.reader.clock.Now()
	if found, listed := s.listings[name]; listed && now.Sub(found.read) < listingLife {
		return found
	}
	images, err := s.reader.cloud.ImagesMatching(ctx, pattern, now)
	slices.SortFunc(images, func(a, b fleet.Image) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	s.listings[name] = listing{s.reader.clock.Now(), images, err}
	return s.listings[name]
}

// observed is an alias's history once its last reading has been taken in.
func (s *Session) observed(alias string, history trust.History) (_ trust.History, changed bool) {
	now := s.reader.clock.Now()
	if offered := s.offered[alias]; len(offered) > 0 {
		return history.ObserveListing(offered, now)
	}
	if s.values[alias] == history.Present && !history.Undecided() || fleet.IsImagePattern(alias) {
		return history, false
	}
	image, ok := fleet.ImageOfAlias(s.values[alias])
	if !ok {
		return history, false
	}
	next := history.Observe(image, now)
	return next, image != history.Present || !slices.Equal(next.Sightings, history.Sightings)
}
