#include "cometune/solver/model/geometry.hpp"

namespace cometune::model {

Branch Branch::turned(Point east) const {
  const auto turn = [east](Point point) {
    return Point{east.x * point.x - east.y * point.y, east.y * point.x + east.x * point.y};
  };
  // The factors of x² − y² and of 2xy turn twice as far as a vector does.
  const Point ellipticity = turn(turn({-more_yy / 2, xy / 2}));
  Branch image = *this;
  image.origin = turn(origin);
  image.linear = turn(linear);
  image.axis = turn(axis);
  image.with_z = turn(with_z);
  image.torus.axis = turn(torus.axis);
  image.quadratic = quadratic + more_yy / 2 + ellipticity.x;
  image.more_yy = -2 * ellipticity.x;
  image.xy = 2 * ellipticity.y;
  return image;
}

}  // namespace cometune::model
