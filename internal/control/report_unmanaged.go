package control

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// addUnmanaged lets the rest of the report through where these cannot be read.
func (run *reportRun) addUnmanaged(ctx context.Context, r api.Request) {
	if r.Selects() && !r.All {
		run.gap(api.GapSelected, "this covers only the selected workloads, and lists no groups that are in no policy")
		return
	}
	list, err := run.table.UnmanagedAt(ctx, run.to)
	switch {
	case err != nil:
		run.gap(api.GapUnmanagedUnknown, "the groups in no policy cannot be read: %v", err)
		return
	case list.At.IsZero():
		run.gap(api.GapUnmanagedUnknown, "the history does not say which groups were in no policy at %s", wording.Timestamp(run.Until))
		return
	}
	var oldest map[string]fleet.Image
	if run.endsNow {
		if oldest, err = run.oldestImages(ctx, list.Groups); err != nil {
			run.gap("unmanaged-images", "what the groups in no policy run cannot be read: %v", err)
		}
	}
	for _, name := range list.Groups {
		image := oldest[name]
		group := api.Unmanaged{Name: name, Image: image.ID, ImageName: image.Name}
		if !image.Created.IsZero() {
			group.ImageAgeDays = new(max(0, int(run.Now.Sub(image.Created)/(24*time.Hour))))
		}
		run.Unmanaged = append(run.Unmanaged, group)
	}
	run.room -= sizeOf(run.Unmanaged)
}

// oldestImages gives each group's oldest running image. One that EC2 no longer lists has only its id, and counts as oldest.
func (h *Handler) oldestImages(ctx context.Context, names []string) (map[string]fleet.Image, error) {
	running, err := h.runningImages(ctx, names)
	if err != nil {
		return nil, err
	}
	ids := slices.Concat(slices.Collect(maps.Values(running))...)
	images, err := h.cloud.Images(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	oldest := map[string]fleet.Image{}
	for name, ids := range running {
		id := slices.MinFunc(ids, func(a, b string) int { return images[a].Created.Compare(images[b].Created) })
		oldest[name] = fleet.Image{ID: id, Name: images[id].Name, Created: images[id].Created}
	}
	return oldest, nil
}

// runningImages lists the images of the instances of each group that has any.
func (h *Handler) runningImages(ctx context.Context, names []string) (map[string][]string, error) {
	groups, err := h.cloud.GroupsNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	launches, err := h.cloud.Launches(ctx, names)
	running := map[string][]string{}
	for _, group := range groups {
		for _, instance := range group.Instances {
			if image := launches[instance.ID].Image; image != "" && !instance.Leaving() && !slices.Contains(running[group.Name], image) {
				running[group.Name] = append(running[group.Name], image)
			}
		}
	}
	return running, err
}
