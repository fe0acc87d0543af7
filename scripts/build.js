import { build, ensureDependencies } from './prepare.js';

ensureDependencies();
build();
