#include "catalog/families.hpp"
#include "particlebench/containers/dual_list.hpp"
#include "particlebench/containers/dual_list_splice.hpp"
#include "particlebench/containers/list_of_objects.hpp"
#include "particlebench/containers/list_of_pointers.hpp"

namespace particlebench::bench {
namespace {

template <class P>
using PublishedDualList = DualList<P>;

}  // namespace

void add_lists(Catalog& catalog) {
  add_container<ListOfPointers>(catalog,
                                {.name = "list-of-pointers",
                                 .family = "list",
                                 .header = "particlebench/containers/list_of_pointers.hpp",
                                 .summary = "std::list of separately allocated particles"});
  add_container<ListOfObjects>(catalog, {.name = "list-of-objects",
                                         .family = "list",
                                         .header = "particlebench/containers/list_of_objects.hpp",
                                         .summary = "std::list of particles"});
  add_container<PublishedDualList>(
      catalog, {.name = "dual-list",
                .family = "list",
                .header = "particlebench/containers/dual_list.hpp",
                .summary = "Live and dead lists; particles are reused, list nodes are not"});
  add_container<DualListSplice>(
      catalog, {.name = "dual-list-splice",
                .family = "list",
                .header = "particlebench/containers/dual_list_splice.hpp",
                .summary = "Live and dead lists, with the nodes spliced between them"});
}

}  // namespace particlebench::bench
