package github

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	api "github.com/google/go-github/v93/github"

	"github.com/cairn-app/cairn/backend/sources/format"
)

const (
	// overlap allows for an update that is stamped earlier than it shows in the list.
	overlap = 5 * time.Minute
	// relistAfter is how often the whole list is read, to notice issues that left it.
	relistAfter = 24 * time.Hour
	// maxLookups keeps the issues asked for one by one within an hour's anonymous quota.
	maxLookups = 30
)

// Known is an issue that an earlier sync brought.
type Known struct {
	Link string
	// Followed is false once the issue is closed or gone, so it is not asked for.
	Followed bool
}

// Fetched is what a sync learnt besides the issues themselves.
type Fetched struct {
	Cursor Cursor
	// Repository differs from the filter's after a rename.
	Repository string
	// Moved maps an issue's old link to its new one, after a rename or a transfer.
	Moved map[string]string
	// Gone lists the links of issues that were deleted or can no longer be seen.
	Gone []string
}

type fetch struct {
	*client
	Fetched
	out  *json.Encoder
	seen map[string]bool
}

// Fetch writes the issues changed since the cursor to out, as JSON that package
// format reads. With none it writes an empty list.
func Fetch(ctx context.Context, filter IssueFilter, token string, cursor Cursor, known []Known, out io.Writer) (Fetched, error) {
	c, err := newClient(filter, token)
	if err != nil {
		return Fetched{}, err
	}
	whole := time.Since(cursor.ListedAt) > relistAfter
	if whole {
		cursor = Cursor{ListedAt: time.Now().UTC()}
	}
	f := &fetch{client: c, out: json.NewEncoder(out), seen: map[string]bool{}}
	f.Fetched = Fetched{Cursor: cursor, Repository: filter.Repository, Moved: map[string]string{}}
	if err := f.write(nil); err != nil {
		return Fetched{}, err
	}
	redirected, err := f.list(ctx)
	if err == nil && redirected {
		err = f.followRename(ctx, known)
	}
	if err == nil && whole {
		err = f.lookUpMissing(ctx, known)
	}
	return f.Fetched, err
}

var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="next"`)

func (f *fetch) list(ctx context.Context) (redirected bool, err error) {
	from := f.Cursor
	visited := map[string]bool{}
	for address, etag := f.firstPage(), from.ETag; address != "" && !visited[address]; etag = "" {
		var page []*api.Issue
		response, err := f.get(ctx, address, etag, &page)
		if status(response) == http.StatusNotModified {
			break
		} else if err != nil {
			return false, f.explain(response, err)
		}
		if len(visited) == 0 {
			f.Cursor.ETag, redirected = response.Header.Get("ETag"), response.Request.Response != nil
		}
		for _, issue := range page {
			if since := issue.GetUpdatedAt().Add(-overlap); since.After(f.Cursor.Since) {
				f.Cursor.Since = since
			}
		}
		if err := f.write(page); err != nil {
			return false, err
		}
		// The link is followed as given, since it may hold a cursor.
		visited[address], address = true, ""
		if next := nextLink.FindStringSubmatch(strings.Join(response.Header.Values("Link"), ",")); next != nil {
			address = next[1]
		}
	}
	if redirected || !f.Cursor.Since.Equal(from.Since) {
		f.Cursor.ETag = "" // The next sync asks for another address.
	}
	return redirected, nil
}

func (f *fetch) firstPage() string {
	query := url.Values{"state": {"all"}, "sort": {"updated"}, "per_page": {"100"}}
	if !f.Cursor.Since.IsZero() {
		query.Set("since", f.Cursor.Since.UTC().Format(time.RFC3339))
	}
	if len(f.filter.Labels) > 0 {
		query.Set("labels", strings.Join(f.filter.Labels, ","))
	}
	if f.filter.Assignee != "" {
		query.Set("assignee", f.filter.Assignee)
	}
	return "repos/" + f.filter.Repository + "/issues?" + query.Encode()
}

// write leaves out pull requests, the fields that no card keeps, and an issue
// that an update pushed onto a second page.
func (f *fetch) write(page []*api.Issue) error {
	issues := []api.Issue{}
	for _, i := range page {
		if id := format.IssueID(i.GetHTMLURL()); i != nil && !i.IsPullRequest() && !f.seen[id] {
			f.seen[id] = true
			issues = append(issues, api.Issue{
				Number: i.Number, HTMLURL: i.HTMLURL, Title: i.Title, Body: i.Body,
				State: i.State, StateReason: i.StateReason, Labels: i.Labels, Milestone: i.Milestone,
			})
		}
	}
	return f.out.Encode(issues)
}

var issuePath = regexp.MustCompile(`^(.*/)([^/]+/[^/]+)(/issues/\d+)$`)

func (f *fetch) followRename(ctx context.Context, known []Known) error {
	var repository api.Repository
	if response, err := f.get(ctx, "repos/"+f.filter.Repository, "", &repository); err != nil {
		return f.explain(response, err)
	}
	if !repositoryName.MatchString(repository.GetFullName()) {
		return nil
	}
	f.Repository = repository.GetFullName()
	for _, issue := range known {
		if m := issuePath.FindStringSubmatch(issue.Link); m != nil && strings.EqualFold(m[2], f.filter.Repository) {
			f.Moved[issue.Link] = m[1] + f.Repository + m[3]
		}
	}
	return nil
}

// lookUpMissing asks after open issues that the whole list no longer has: they
// were deleted, transferred, or no longer match the filter.
func (f *fetch) lookUpMissing(ctx context.Context, known []Known) error {
	lookups := 0
	for _, i := range rand.Perm(len(known)) { // So that none waits for ever behind the limit.
		old := known[i]
		m := issuePath.FindStringSubmatch(old.Link)
		if !old.Followed || m == nil || f.seen[format.IssueID(old.Link)] || f.seen[format.IssueID(f.Moved[old.Link])] {
			continue
		}
		if lookups++; lookups > maxLookups {
			break
		}
		var issue api.Issue
		response, err := f.get(ctx, "repos/"+m[2]+m[3], "", &issue)
		if code := status(response); code == http.StatusNotFound || code == http.StatusGone {
			f.Gone = append(f.Gone, old.Link)
			continue
		} else if err != nil {
			return f.explain(response, err)
		}
		if link := issue.GetHTMLURL(); link != "" && link != old.Link {
			f.Moved[old.Link] = link
		}
		if err := f.write([]*api.Issue{&issue}); err != nil {
			return err
		}
	}
	return nil
}
