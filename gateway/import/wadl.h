#include "import/wsdl.h"
